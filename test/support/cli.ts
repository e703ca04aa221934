import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { runWarm } from "./warm-runs.js";

export const COMMAND = fileURLToPath(new URL("../../dist/rungs.js", import.meta.url));

interface RunOptions {
  input?: string;
  env?: Record<string, string>;
}

/**
 * An empty folder to run the built command in. It is removed when the test ends. With `fresh`, every run has a new
 * process. Otherwise only those do that are started, or given input or a variable that Node itself might read.
 */
export function workspace({ fresh = Boolean(process.env.RUNGS_TEST_FRESH) } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "rungs-cli-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));

  const environment = (env: RunOptions["env"]) => ({ ...process.env, RUNGS_DB: undefined, ...env });

  function start(args: string[], env: RunOptions["env"] = {}) {
    const child = spawn(process.execPath, [COMMAND, ...args], {
      cwd: dir,
      env: environment(env),
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const finished = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    });
    onTestFinished(() => void child.kill());
    return { child, output, finished };
  }

  function run(args: string[], { input, env = {} }: RunOptions = {}) {
    if (!fresh && input === undefined && Object.keys(env).every((name) => name.startsWith("RUNGS_"))) {
      return runWarm(COMMAND, { args, cwd: dir, env: environment(env) });
    }
    const { child, finished } = start(args, env);
    child.stdin.end(input);
    return finished;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async function text(...args: string[]) {
    const { code, stdout, stderr } = await run(args);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    return stdout;
  }

  async function json(...args: string[]) {
    return JSON.parse(await text(...args, "--json"));
  }

  /** Runs a command that must be refused as bad input, and returns the message. */
  async function refusal(...args: string[]) {
    const { code, stdout, stderr } = await run(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).not.toMatch(/^\s+at /m);
    return stderr;
  }

  function write(name: string, content: string) {
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  }

  return { dir, start, run, text, json, refusal, write };
}
