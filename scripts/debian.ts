import { type SpawnSyncOptions, spawnSync } from "node:child_process";

export const isRoot = process.getuid?.() === 0;

/** Tries only as root, so it never asks for a password. The caller looks for the program afterwards. */
export function installFromDebian(name: string): void {
  if (!isRoot) return;
  const options: SpawnSyncOptions = {
    stdio: ["ignore", 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  };
  spawnSync("apt-get", ["update", "-qq"], options);
  spawnSync("apt-get", ["install", "-y", "-qq", "--no-install-recommends", name], options);
}
