import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { spawnGroup } from "./group.js";

const KEPT_STDERR = 2000;

export interface Launched {
  child: ChildProcess;
  /** Once it and its group are gone: null after exit code 0, and otherwise what completes "It ...". */
  ended: Promise<string | null>;
}

/** Starts a process group with no `RUNGS_` variable. It ends with its leader, with `signal`, or with this process. */
export function launch(command: string, args: string[], options: SpawnOptions, signal: AbortSignal): Launched {
  signal.throwIfAborted();
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("RUNGS_"));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const { child, abandon } = spawnGroup(command, args, { ...options, env }, () => watchdog?.kill("SIGKILL"));
  const watchdog: ChildProcess | null = child.pid === undefined ? null : watch(child.pid);
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });

  signal.addEventListener("abort", abandon);
  const ended = new Promise<string | null>((settle) => {
    child.on("error", (error) => settle(`could not be started: ${error.message}`));
    child.on("close", (code, killer) => {
      const how = killer ? `was killed by ${killer}` : `exited with code ${code}`;
      settle(code === 0 ? null : `${how}${stderr.trim() ? `: ${stderr.trim()}` : "."}`);
    });
  });
  return { child, ended: ended.finally(() => signal.removeEventListener("abort", abandon)) };
}

/** Kills the group if this process dies with no chance to: that closes the pipe on which the watchdog waits. */
function watch(group: number): ChildProcess {
  const script = `read -r line; kill -s KILL -- -${group}`;
  return spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["pipe", "ignore", "ignore"] }).on(
    "error",
    () => {},
  );
}
