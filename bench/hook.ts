import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../scripts/postgres-cluster.js";
import { COMMAND } from "./built.js";
import type { Finding } from "./finding.js";
import { median } from "./turns.js";

const ROUNDS = 31;
/** These fill the hook's code cache, as its first calls after an install do. */
const WARM_UP_ROUNDS = 2;
const TARGET = 4;

interface Trial {
  name: string;
  args: string[];
  input(round: number): string;
  expected: string;
  ms: number[];
}

/** Whole processes under the Claude Code preset, taking turns with a Node that does nothing. */
export async function benchHook(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-hook-"));
  const cwd = join(folder, "project");
  mkdirSync(cwd);
  // With nothing inherited: NODE_EXTRA_CA_CERTS, for one, slows the bare Node enough to flatter the ratio.
  const env = { HOME: folder, CLAUDE_PROJECT_DIR: cwd, RUNGS_TOKEN: "" };
  const rungs = (...args: string[]): string =>
    execFileSync(process.execPath, [COMMAND, ...args], { cwd, env, encoding: "utf8" });
  const served = ["--db", join(folder, "server/rungs.db")];
  rungs("init", "--preset", "claude-code", "--agent", "dev");
  rungs("apply");
  rungs("apply", ...served);
  const created = rungs("token", "create", "--role", "agent", "--name", "bench", "--agent", "dev", "--json", ...served);
  env.RUNGS_TOKEN = JSON.parse(created).token;
  const port = String(await freePort());
  const server = spawn(process.execPath, [COMMAND, "serve", ...served, "--port", port], { cwd, env, stdio: "ignore" });

  try {
    const url = `http://127.0.0.1:${port}`;
    for (let tries = 0; tries < 300 && !(await fetch(`${url}/readyz`).catch(() => null))?.ok; tries++) await sleep(100);
    const bare: Trial = { name: "node -e 0", args: ["-e", "0"], input: () => "", expected: "", ms: [] };
    const hooks = [...trialsOf("embedded", [], cwd), ...trialsOf("against a server", ["--url", url], cwd)];
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const { name, args, input, expected, ms } of [bare, ...hooks]) {
        const started = performance.now();
        const ended = spawnSync(process.execPath, args, { cwd, env, input: input(round), encoding: "utf8" });
        if (round >= 0) ms.push(performance.now() - started);
        if (ended.status !== 0 || !ended.stdout.includes(expected)) {
          throw new Error(`${name} gave the wrong answer: ${ended.stdout}${ended.stderr}`);
        }
      }
    }
    return hooks.map(({ name, ms }) => {
      const ratio = median(ms) / median(bare.ms);
      const measured = `${ratio.toFixed(2)}× (${median(ms).toFixed(0)} ms against ${median(bare.ms).toFixed(0)} ms)`;
      return { name, measured, target: `at most ${TARGET}× node -e 0`, met: ratio <= TARGET };
    });
  } finally {
    if (server.kill()) await once(server, "exit");
    rmSync(folder, { recursive: true, force: true });
  }
}

function trialsOf(place: string, flags: string[], cwd: string): Trial[] {
  const read = { tool_name: "Read", tool_input: { file_path: join(cwd, "README.md") } };
  const shell = { tool_name: "Bash", tool_input: { command: "git push origin main 2>&1 | tail -5" } };
  const trial = (what: string, event: string, call: { tool_name: string }, expected: string): Trial => ({
    name: `Hook ${what}, ${place}`,
    args: [COMMAND, "hook", "claude-code", "--agent", "dev", ...flags],
    input: (round) => {
      const ids = { session_id: "bench", prompt_id: "turn", tool_use_id: `${call.tool_name}-${round}` };
      return JSON.stringify({ ...ids, ...call, cwd, hook_event_name: event, tool_response: "done" });
    },
    expected,
    ms: [],
  });
  return [
    trial("allows a read", "PreToolUse", read, '"allow"'),
    trial("records a result", "PostToolUse", read, ""),
    trial("asks about a shell line", "PreToolUse", shell, '"ask"'),
    trial("records an approval", "PostToolUse", shell, ""),
  ];
}
