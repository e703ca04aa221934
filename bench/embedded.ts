import { join } from "node:path";
import { number } from "../src/cli/terminal/words.js";
import type { Call, Rungs } from "../src/index.js";
import { BareWriter } from "./bare-writer.js";
import { builtLibrary } from "./built.js";
import type { Finding } from "./finding.js";
import { callNumber, RUNGS_POLICY } from "./http/workload.js";
import { withScratch } from "./scratch.js";
import { inTurns, meanCost } from "./turns.js";

/** V8 takes some thousands of commits to compile the path of a decision. */
const TURNS = { warmUps: 6, rounds: 10 };

/** `decisions` is for one round. */
const LOADS = [
  { name: "64 at once", callers: 64, decisions: 1280, least: 0.3 },
  { name: "one at a time", callers: 1, decisions: 320, least: 0.5 },
];

type Load = (typeof LOADS)[number];

/** Durable decisions in this process, against a bare loop that writes the same rows in the same commits. */
export async function benchEmbedded(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const load of LOADS) {
    for (const inRuns of [false, true]) findings.push(await withScratch((folder) => compare(folder, load, inRuns)));
  }
  return findings;
}

async function compare(folder: string, load: Load, inRuns: boolean): Promise<Finding> {
  const { open } = await builtLibrary();
  const db = join(folder, "rungs.db");
  const bare = new BareWriter(join(folder, "bare.db"));
  // Being listened to costs time, so the ledger that is timed has a twin for that, which gets the same calls.
  const twin = await bare.listenTo(() => open({ db }));
  const rungs = await open({ db: join(folder, "timed.db") });
  try {
    let commits = 0;
    const costs = await inTurns(
      {
        twin: await roundsOn(twin, load, inRuns),
        bare: () => (commits = bare.catchUp()),
        rungs: await roundsOn(rungs, load, inRuns),
      },
      TURNS,
    );
    bare.checkAgainst(db);

    // Means, since a median would leave out the rounds in which SQLite checkpoints.
    const [ours, theirs] = [meanCost(costs.rungs), meanCost(costs.bare)];
    const rate = (ms: number): string => number(Math.round((load.decisions * 1000) / ms));
    const ratio = theirs.wall / ours.wall;
    const asides = `${(load.decisions / commits).toFixed(0)} a commit; ${(theirs.cpu / ours.cpu).toFixed(2)}× by CPU time`;
    return {
      name: `Embedded decisions a second against a bare loop, ${load.name}, ${inRuns ? "keyed calls in runs" : "single calls"}`,
      measured: `${ratio.toFixed(2)}× (${rate(ours.wall)} against ${rate(theirs.wall)}; ${asides})`,
      target: `at least ${load.least}×`,
      met: ratio >= load.least,
    };
  } finally {
    await Promise.all([rungs.close(), twin.close()]);
    bare.close();
  }
}

/** Each round goes on with the next calls, and checks every verdict. */
async function roundsOn(rungs: Rungs, load: Load, inRuns: boolean): Promise<() => Promise<unknown>> {
  await rungs.applyPolicy({ text: RUNGS_POLICY });
  const agent = rungs.agent("support");
  let serial = 0;
  const callUntil = async (end: number): Promise<void> => {
    while (serial < end) {
      const { call, verdict } = callNumber(serial++, inRuns);
      const decision = await agent.decide(call as Call);
      if (decision.verdict !== verdict) throw new Error(`Expected ${verdict}, and got: ${decision.reason}`);
    }
  };
  return () => Promise.all(Array.from({ length: load.callers }, () => serial + load.decisions).map(callUntil));
}
