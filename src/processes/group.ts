import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";

export interface ProcessGroup {
  child: ChildProcess;
  /** Kills the group now, and stops reading what it prints. */
  abandon(): void;
}

/** Starts a program in a process group of its own, so that whatever it starts ends with it. */
export function spawnGroup(
  command: string,
  args: string[],
  options: SpawnOptions,
  onKilled?: () => void,
): ProcessGroup {
  const child = spawn(command, args, { ...options, detached: true });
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
    onKilled?.();
  };
  child.on("exit", kill);
  return {
    child,
    abandon() {
      kill();
      // A descendant that left the group could hold the pipes open for ever.
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}
