import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { freePort } from "../../scripts/postgres-cluster.js";
import { COMMAND } from "../built.js";
import type { Target } from "./load.js";
import { callNumber, OPA_POLICY, RUNGS_POLICY } from "./workload.js";

const PEERS = fileURLToPath(new URL("../../node_modules/.cache/peers", import.meta.url));

export interface Contender {
  pid: number;
  target(inRuns: boolean): Target;
  stop(): Promise<void>;
}

/** From the PATH, or else from conda-forge. */
function findOpa(): string {
  if (!spawnSync("opa", ["help"]).error) return "opa";
  const installed = join(PEERS, "bin/opa");
  if (!existsSync(installed))
    spawnSync("micromamba", ["create", "--quiet", "-y", "-p", PEERS, "-c", "conda-forge", "opa"]);
  if (existsSync(installed)) return installed;
  throw new Error("This benchmark needs `opa` on the PATH, or `micromamba` to install it from conda-forge.");
}

export async function startOpa(folder: string): Promise<Contender> {
  const policy = join(folder, "gate.rego");
  writeFileSync(policy, OPA_POLICY);
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ["--server", "--addr", address, "--skip-version-check", "--log-level", "error"];
  const child = spawn(findOpa(), ["run", ...flags, policy], { stdio: ["ignore", "ignore", "inherit"] });
  await untilUp(child, `http://${address}/health`);
  return contender(child, { url: `http://${address}/v1/data/gate/verdict` }, (input, verdict) => ({
    body: JSON.stringify({ input }),
    expected: `"result":"${verdict}"`,
  }));
}

/** The built command, with its defaults. */
export async function startRungs(folder: string, db: string): Promise<Contender> {
  const policy = join(folder, "rungs.yaml");
  writeFileSync(policy, RUNGS_POLICY);
  const create = ["token", "create", "--role", "agent", "--name", "bench", "--agent", "support", "--json"];
  const { token } = JSON.parse(execFileSync(process.execPath, [COMMAND, "--db", db, ...create], { encoding: "utf8" }));
  const port = await freePort();
  const flags = ["--db", db, "--policy", policy, "--port", String(port), "--log-level", "warn"];
  const child = spawn(process.execPath, [COMMAND, "serve", ...flags], { stdio: ["ignore", "ignore", "inherit"] });
  await untilUp(child, `http://127.0.0.1:${port}/readyz`);
  const place = { url: `http://127.0.0.1:${port}/v1/decisions`, headers: { authorization: `Bearer ${token}` } };
  return contender(child, place, (call, verdict) => ({
    body: JSON.stringify(call),
    expected: `"verdict":"${verdict}"`,
  }));
}

function contender(
  child: ChildProcess,
  place: Omit<Target, "next">,
  encode: (call: object, verdict: string) => ReturnType<Target["next"]>,
): Contender {
  let serial = 0;
  return {
    pid: child.pid ?? 0,
    target: (inRuns) => ({
      ...place,
      next() {
        const { call, verdict } = callNumber(serial++, inRuns);
        return encode(call, verdict);
      },
    }),
    async stop() {
      if (child.kill()) await once(child, "exit");
    },
  };
}

async function untilUp(child: ChildProcess, url: string): Promise<void> {
  for (let tries = 0; tries < 300 && child.exitCode === null; tries++, await sleep(100)) {
    if ((await fetch(url).catch(() => null))?.ok) return;
  }
  child.kill();
  throw new Error(`Nothing came up at ${url}.`);
}
