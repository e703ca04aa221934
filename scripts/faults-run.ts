import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { readPages } from "../src/cli/pages.js";
import { connect, type Decision } from "../src/client.js";
import { CREDITS_PER_RUN, Load, policyWith, seeded, type Told } from "./faults-load.js";
import { spawnServer } from "./faults-server.js";
import type { Cluster } from "./postgres-cluster.js";

const WORKERS = 8;
const KILLS_PER_CRASH = 5;
/** Small enough that the payouts run out part of the way through. */
const BUDGET_PER_KILL = 100;

export interface FaultReport {
  counts: Record<string, number>;
  /** Every one of these must be 0. */
  violations: Record<string, number>;
}

/** Two servers share the ledger. The seed fixes the calls, the victims and the moments, but not the scheduling. */
export async function faultRun(options: {
  db: string;
  cluster?: Cluster;
  kills: number;
  seed: number;
  onKill?: (done: number) => void;
}): Promise<FaultReport> {
  const { db, cluster, kills, seed, onKill } = options;
  const random = seeded(seed);
  const budget = kills * BUDGET_PER_KILL;
  const [first, second] = await Promise.all([spawnServer(db), spawnServer(db)]);
  const servers = [first, second];
  try {
    const token = first.token ?? second.token ?? "";
    const admin = await connect({ url: first.url, token });
    await admin.applyPolicy({ text: policyWith(budget) });
    const load = new Load(await Promise.all(servers.map(({ url }) => connect({ url, token, retries: 0 }))));
    const working = Promise.all(
      Array.from({ length: WORKERS }, (_, worker) => load.work(worker, seeded(seed + 1 + worker))),
    );
    // Counted in answers, so that on a slow machine too each fault falls among requests under way.
    const underLoad = async (): Promise<void> => {
      const target = load.answers + 100 + random() * 300;
      while (load.answers < target) await Promise.race([working, sleep(2)]);
    };

    let crashes = 0;
    try {
      for (let kill = 0; kill < kills; kill++) {
        await underLoad();
        const index = Math.floor(random() * servers.length);
        const victim = servers[index] ?? first;
        if ((await victim.end("SIGKILL")) !== null) throw new Error(`A server ended by itself: ${victim.log()}`);
        servers[index] = await spawnServer(db, "--port", new URL(victim.url).port);
        if (cluster && kill % KILLS_PER_CRASH === 0) {
          await crashAndRestart(cluster, underLoad);
          crashes++;
        }
        onKill?.(kill + 1);
      }
    } finally {
      load.stopped = true;
    }
    await working;

    const decisions = (await readPages(admin.listDecisions)).items;
    const { ok, events } = await admin.verify();
    const { counts, violations } = compare(load.told, decisions, budget);
    return {
      counts: { kills, database_crashes: crashes, ...load.failures, ...counts, events },
      violations: { ...violations, failed_verification: ok ? 0 : 1 },
    };
  } finally {
    await Promise.all(servers.map((server) => server.end("SIGKILL")));
  }
}

/** SIGQUIT is what `pg_ctl stop --mode immediate` sends. Running that would pause the load just before the crash. */
async function crashAndRestart(cluster: Cluster, moment: () => Promise<void>): Promise<void> {
  const client = new pg.Client(cluster.url);
  await client.connect();
  const { rows } = await client.query("SELECT pg_read_file('postmaster.pid') AS text").finally(() => client.end());
  const [pid, folder] = rows[0].text.split("\n");
  await moment();
  process.kill(Number(pid), "SIGQUIT");
  do await sleep(100);
  while (existsSync(join(folder, "postmaster.pid")));
  cluster.start();
}

function compare(told: Told[], decisions: Decision[], budget: number): FaultReport {
  const stored = new Map(decisions.map((decision) => [decision.id, decision]));
  const leaves = ({ replies }: Told): number => replies.filter(({ verdict }) => verdict === "execute").length;
  const isKept = (call: Told): boolean =>
    call.replies.every(({ id, verdict, rule }) => {
      const decision = stored.get(id);
      if (!decision) return false;
      if (verdict === "execute" && decision.released_at === null) return false;
      if (rule === "limit" && decision.state !== "denied") return false;
      return (
        (!call.review || call.review === decision.review?.answer) && (!call.result || call.result === decision.state)
      );
    });
  const released = decisions.filter(({ released_at }) => released_at !== null);
  const paid = released.reduce((sum, { tool, args }) => sum + (tool === "payout" ? Number(args.amount) : 0), 0);
  const credits = new Map<string | null, number>();
  for (const { tool, run } of released) if (tool === "credit") credits.set(run, (credits.get(run) ?? 0) + 1);
  const executed = told.filter((call) => leaves(call) > 0).length;

  return {
    counts: {
      calls: told.length,
      verdicts: told.reduce((sum, { replies }) => sum + replies.length, 0),
      reviewed: told.filter(({ review }) => review).length,
      executed,
      released_but_reply_lost: released.length - executed,
      denied_by_limit: decisions.filter(({ rule }) => rule === "limit").length,
      budget,
      paid,
    },
    violations: {
      answers_lost: told.filter((call) => !isKept(call)).length,
      decided_twice: Math.max(0, decisions.length - told.length),
      released_twice: told.filter((call) => leaves(call) > 1).length,
      rejected_but_released: released.filter(({ review }) => review?.answer === "reject").length,
      limits_exceeded: [...credits.values()].filter((count) => count > CREDITS_PER_RUN).length + Number(paid > budget),
    },
  };
}
