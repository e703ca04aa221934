import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const KEPT_STDERR = 2000;

export interface Launched {
  child: ChildProcess;
  /** Once it and its group are gone: null after exit code 0, and otherwise what completes "It ...". */
  ended: Promise<string | null>;
}

/** Starts a process group, which is killed whole when its leader ends or `signal` is aborted. */
export function launch(command: string, args: string[], options: SpawnOptions, signal: AbortSignal): Launched {
  signal.throwIfAborted();
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("RUNGS_"));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const child = spawn(command, args, { ...options, env, detached: true });
  const watchdog = child.pid === undefined ? null : watch(child.pid);
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });

  let killed = false;
  const kill = (): void => {
    // Only once: afterwards the number may belong to someone else.
    if (killed || child.pid === undefined) return;
    killed = true;
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      child.kill("SIGKILL");
    }
    watchdog?.kill("SIGKILL");
  };
  const abandon = (): void => {
    kill();
    // A descendant that left the group could hold the pipes open for ever.
    for (const stream of child.stdio) stream?.destroy();
  };
  child.on("exit", kill);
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

/** Arguments with which Node runs `script`, which finds the URL of a user's module in `process.argv[1]`. */
export function hosting(script: string, folder: string, module: string): string[] {
  return ["-e", script, pathToFileURL(resolve(folder, module)).href];
}
