import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { V8_FLAGS } from "./v8-flags.js";

const MARKER = randomUUID();
/** Node frees no module, so each run leaves its own behind. */
const RUNS_PER_NODE = 40;
const idle = [];

function startNode(command: string) {
  const child = fork(new URL("warm-node.js", import.meta.url), [command, MARKER], {
    execArgv: V8_FLAGS,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  // It ends by itself when this process does.
  for (const handle of [child, child.channel, child.stdout, child.stderr]) handle.unref();
  return { child, runs: 0 };
}

/** What a process of its own would give, without the cost of starting Node and compiling the command. */
export function runWarm(command: string, request: { args: string[]; cwd: string; env: object }) {
  const node = idle.pop() ?? startNode(command);
  const { child } = node;
  const output = { stdout: "", stderr: "" };
  let over = false;
  onTestFinished(() => void (over || child.kill()));

  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    // The command may crash, call `process.exit` or read its input.
    const closed = (code) => resolve({ code, ...output });
    child.on("error", reject).on("close", closed);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
        const [stderr, code] = output.stderr.split(MARKER);
        if (!code?.endsWith("\n") || !output.stdout.endsWith(MARKER)) return;
        over = true;
        child.off("error", reject).off("close", closed);
        for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners("data");
        if (++node.runs < RUNS_PER_NODE) idle.push(node);
        else child.kill();
        resolve({ code: Number(code), stdout: output.stdout.slice(0, -MARKER.length), stderr });
      });
    }
    child.send(request);
  });
}
