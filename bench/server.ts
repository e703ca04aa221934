import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findOrInstallPostgres, HOW_TO_GET_POSTGRES, startCluster } from "../scripts/postgres-cluster.js";
import { withProgress } from "../src/cli/terminal/progress.js";
import { number } from "../src/cli/terminal/words.js";
import type { Finding } from "./finding.js";
import { drive, type Load } from "./http/load.js";
import { type Contender, startOpa, startRungs } from "./http/servers.js";

const ROUNDS = 4;
const SECONDS = 4;
const DECISIONS = 1_000_000;
const MAX_MEGABYTES = 300;
const MAX_GROWTH = 1.15;

type Keep = (contender: Contender) => Contender;

async function withServers(use: (folder: string, keep: Keep) => Promise<Finding[]>): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  const started: Contender[] = [];
  try {
    return await use(folder, (contender) => started[started.push(contender) - 1] ?? contender);
  } finally {
    for (const contender of started) await contender.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Rungs on each database against OPA. They take turns, so that noise falls on all alike. */
export async function benchServer(): Promise<Finding[]> {
  const programs = findOrInstallPostgres();
  if (!programs) throw new Error(HOW_TO_GET_POSTGRES);
  const cluster = await startCluster(programs);
  return withServers(async (folder, keep) => {
    const opa = keep(await startOpa(folder));
    const ours = [
      { name: "SQLite", least: 0.5, server: keep(await startRungs(folder, join(folder, "rungs.db"))) },
      { name: "PostgreSQL", least: 0.2, server: keep(await startRungs(folder, cluster.url)) },
    ];
    const findings: Finding[] = [];
    for (const inRuns of [false, true]) {
      const [peer, ...speeds] = await inTurns([opa, ...ours.map(({ server }) => server)], inRuns);
      for (const [index, { name, least }] of ours.entries()) {
        const ratio = (speeds[index]?.rate ?? 0) / (peer?.rate ?? Number.NaN);
        findings.push({
          name: `Decisions a second on ${name} against OPA, ${inRuns ? "keyed calls in runs" : "single calls"}`,
          measured: `${ratio.toFixed(2)}× (${speeds[index]?.text} against ${peer?.text})`,
          target: `at least ${least}×`,
          met: ratio >= least,
        });
      }
    }
    return findings;
  }).finally(cluster.remove);
}

async function inTurns(servers: Contender[], inRuns: boolean): Promise<{ rate: number; text: string }[]> {
  const loads = servers.map((): Load[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, server] of servers.entries()) {
      const load = await drive(server.target(inRuns), (_, seconds) => seconds >= SECONDS);
      // The first round only warms up.
      if (round > 0) loads[index]?.push(load);
    }
  }
  return loads.map((all) => {
    const latencies = Float64Array.from(all.flatMap((load) => load.latencies)).sort();
    const rate = latencies.length / all.reduce((sum, load) => sum + load.seconds, 0);
    const at = (share: number): string => `${latencies[Math.floor(latencies.length * share)]?.toFixed(1)} ms`;
    return { rate, text: `${number(Math.round(rate))}, p50 ${at(0.5)}, p99 ${at(0.99)}` };
  });
}

/** The server's resident memory, read every 10,000 decisions. */
export function benchServerMemory(): Promise<Finding[]> {
  return withServers(async (folder, keep) => {
    const server = keep(await startRungs(folder, join(folder, "rungs.db")));
    const megabytes: number[] = [];
    await withProgress(`Making ${number(DECISIONS)} decisions`, async (onProgress) => {
      for (let done = 0; done < DECISIONS; done += 10_000) {
        onProgress(done, DECISIONS);
        await drive(server.target(true), (sent) => sent >= 10_000);
        megabytes.push(
          Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)], { encoding: "utf8" })) * (1024 / 1e6),
        );
      }
    });
    const peak = Math.max(...megabytes);
    const [early, late] = [Math.max(...megabytes.slice(10, 30)), Math.max(...megabytes.slice(-20))];
    return [
      {
        name: `The server's peak memory over ${number(DECISIONS)} decisions`,
        measured: `${peak.toFixed(0)} MB`,
        target: `under ${MAX_MEGABYTES} MB`,
        met: peak < MAX_MEGABYTES,
      },
      {
        name: "Its peak in the last 200,000 against that from 100,000 to 300,000",
        measured: `${(late / early).toFixed(2)}× (${late.toFixed(0)} MB against ${early.toFixed(0)} MB)`,
        target: `at most ${MAX_GROWTH}×`,
        met: late / early <= MAX_GROWTH,
      },
    ];
  });
}
