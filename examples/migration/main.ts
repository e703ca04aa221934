// A database migration that slips, is interrupted, waits for a person and finishes, and one that gives up:
// npm run migration [-- FOLDER]
import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type CheckpointedJob, type CheckpointedRun, type EmbeddedRungs, open } from "rungs";
import { migration, type State } from "./job.js";
import { createShop, describeShop, type Shop } from "./shop.js";

const NORTH = ["4.50", "19.99", "1,200.00", "0.35", "72.00", "8.10", "640.25", "3.00"];
const SOUTH = ["2.75", "15.00", "99.90", "6.40", "31.00", "ask us", "7.25", "12.00"];

try {
  const folder = newFolder(process.argv[2]);
  const db = join(folder, "rungs.db");
  const rungs = await open({ db, policy: fileURLToPath(new URL("rungs.yaml", import.meta.url)) });
  try {
    console.log("The agent and the reviewer are scripted. The databases are real.");
    await finishes(rungs, createShop(join(folder, "north.db"), NORTH));
    await givesUp(rungs, createShop(join(folder, "south.db"), SOUTH));
  } finally {
    await rungs.close();
  }
  console.log(`\nLook further: node dist/rungs.js --db ${db} checkpointed-runs south, or handoffs or serve.`);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}

function newFolder(given: string | undefined): string {
  mkdirSync(given ?? ".rungs", { recursive: true });
  if (given && existsSync(join(given, "rungs.db")))
    throw new Error(`${given} has a ledger already. Name a new folder.`);
  return given ?? mkdtempSync(".rungs/migration-");
}

async function finishes(rungs: EmbeddedRungs, shop: Shop): Promise<void> {
  const agent = rungs.agent("migrator");
  const job = migration("north", shop, NORTH.length);

  const interrupted = await agent.runCheckpointed(interruptedIn("copy 5-8", job));
  tell("north slips, tries again, and is interrupted between a write and its check", interrupted, shop);
  tellFailures(interrupted);

  const waiting = await agent.runCheckpointed(job);
  tell("north resumes without repeating that write, and stops at the step that cannot be undone", waiting, shop);
  if (waiting.decision === null) throw new Error("The drop was not held.");

  await rungs.as({ name: "scripted-reviewer", role: "reviewer" }).review(waiting.decision, { answer: "approve" });
  tell("north is approved", await agent.runCheckpointed(job), shop);
  shop.close();
}

async function givesUp(rungs: EmbeddedRungs, shop: Shop): Promise<void> {
  const result = await rungs.agent("migrator").runCheckpointed(migration("south", shop, SOUTH.length));
  tell("south has a price that is no number", result, shop);
  tellFailures(result);
  for (const { tool, segment, undo } of result.effects.toReversed())
    console.log(`  ${tool} of segment ${segment} ${undo?.state === "succeeded" ? "was undone" : "still stands"}`);
  shop.close();
}

/** As a shutdown would, at the worst moment: the segment's work is done, and nothing of it is saved. */
function interruptedIn(name: string, job: CheckpointedJob<State>): CheckpointedJob<State> {
  const shutdown = new AbortController();
  const segments = job.segments.map((segment): typeof segment => ({
    ...segment,
    async work(attempt) {
      const state = await segment.work(attempt);
      if (segment.name === name) shutdown.abort();
      return state;
    },
  }));
  return { ...job, segments, signal: shutdown.signal };
}

function tell(heading: string, { status, summary }: CheckpointedRun<State>, shop: Shop): void {
  console.log(`\n${heading}\n  ${status}: ${summary}\n  tables: ${describeShop(shop)}`);
}

function tellFailures({ failures }: CheckpointedRun<State>): void {
  for (const { kind, segment, reason } of failures) console.log(`  ${kind} in segment ${segment}: ${reason}`);
}
