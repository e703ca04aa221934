import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { open } from "rungs";
import { onTestFinished, vi } from "vitest";
import { runHook } from "../../src/adapters/hook/process.js";
import { COMMAND, workspace } from "../support/cli.js";

export const POLICY = `
version: 1
bars:
  default: { success: 0.8, cycles: 0, unit: decision, settle: 0s, min_review: 0s }
agents:
  dev:
    inferred_reviews: true
    actions:
      read: { tools: [Read, read_file, Glob, apply_patch], effect: read }
      free: { tools: [Bash, run_shell_command], when: args.command == "ls", effect: reversible, start: autonomous }
      push: { tools: [Bash], when: args.command == "git push", effect: irreversible, start: autonomous }
      pair: { tools: [Bash, run_shell_command], when: args.command == "deploy", effect: irreversible, start: advisory, approvers: { names: [ana] } }
      shade: { tools: [Write], effect: reversible }
      shell: { tools: [Bash, run_shell_command], effect: reversible, start: advisory }
      mcp: { tools: [mcp_*], effect: reversible, start: advisory }
`;

const NAMES = {
  "claude-code": { before: "PreToolUse", after: "PostToolUse", stop: "Stop", turn: "prompt_id", shell: "Bash" },
  codex: { before: "PreToolUse", after: "PostToolUse", stop: "Stop", turn: "turn_id", shell: "Bash" },
  gemini: { before: "BeforeTool", after: "AfterTool", stop: "AfterAgent", shell: "run_shell_command" },
};

/** A project and a home of their own, so that no test reaches the settings of whoever runs it. */
export function scratch() {
  const space = workspace();
  const dir = realpathSync(space.dir);
  const home = realpathSync(workspace().dir);
  mkdirSync(join(dir, ".git"));
  const env = { HOME: home, USERPROFILE: home };
  for (const name of Object.keys(process.env)) {
    if (/^(CLAUDE|CODEX|GEMINI|XDG|RUNGS)_(?!TEST_)|^NODE_EXTRA_CA_CERTS$/.test(name)) env[name] = undefined;
  }
  const run = (args, options = {}) => space.run(args, { ...options, env: { ...env, ...options.env } });
  return { dir, home, env, run, write: space.write, start: (args) => space.start(args, env) };
}

/** Filling one for each test would double their time. */
function shareCodeCache(home) {
  const [shared, state] = [join(process.env.RUNGS_TEST_SCRATCH, "hook-code"), join(home, ".local/state/rungs")];
  for (const folder of [shared, state]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  symlinkSync(shared, join(state, "code"));
}

/** All of the hook but its start and its exit, which take ten times as long as the rest. */
function runHere(args, input, env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return runHook(args, COMMAND, Readable.from([Buffer.from(input)]));
}

/** Scripts a host, with the payloads that its documents describe. With `spawn`, each event goes to the built command. */
export async function session(host = "claude-code", { policy = POLICY, flags = [], env = {}, ...own } = {}) {
  const space = scratch();
  const db = own.db ?? join(space.dir, ".rungs/rungs.db");
  if (!own.coldCache) shareCodeCache(space.home);
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(space.dir);
  onTestFinished(() => {
    cwd.mockRestore();
    vi.unstubAllEnvs();
  });
  const rungs = await open({ db, policy: space.write("rungs.yaml", policy), identity: { name: "ana", role: "admin" } });
  onTestFinished(() => rungs.close());
  const names = NAMES[host];
  let [turn, calls] = [1, 0];

  const payload = (event, fields) => ({
    session_id: "s1",
    cwd: space.dir,
    hook_event_name: event,
    ...(names.turn && { [names.turn]: `turn-${turn}` }),
    ...fields,
  });
  function feed(input, more = []) {
    const args = ["hook", host, "--agent", "dev", ...flags, ...more];
    if (own.spawn) return space.run(args, { input, env });
    cwd.mockReturnValue(space.dir);
    return runHere(args, input, { ...space.env, ...env });
  }
  async function send(event, fields = {}, more = []) {
    const ended = await feed(JSON.stringify(payload(event, fields)), more);
    const output = ended.stdout ? JSON.parse(ended.stdout) : {};
    return { ...ended, output, said: output.decision ?? output.hookSpecificOutput?.permissionDecision ?? "nothing" };
  }
  async function call(tool_name, tool_input, fields = {}, more = []) {
    const own = { tool_name, tool_input, ...(host !== "gemini" && { tool_use_id: `use-${++calls}` }), ...fields };
    const ran = (after = {}, event = names.after) =>
      send(event, { ...own, tool_response: { llmContent: "ok" }, ...after });
    return { ...(await send(names.before, own, more)), ran };
  }
  return {
    ...space,
    db,
    rungs,
    payload,
    feed,
    send,
    call,
    shell: (command, fields = {}, more = []) => call(names.shell, { command }, fields, more),
    stop: (fields) => send(names.stop, fields),
    /** The user speaks again. */
    async speak() {
      turn++;
      if (host === "gemini") await send("BeforeAgent");
    },
    decisions: async (query) => (await rungs.listDecisions(query)).items,
  };
}
