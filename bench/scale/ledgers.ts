import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withProgress } from "../../src/cli/terminal/progress.js";
import { builtLibrary } from "../built.js";
import { differingTables, tableDigests } from "../digests.js";
import { buildFleet, buildModel } from "./build.js";
import { fleetOf } from "./fleet.js";

const EVENTS_PER_AGENT = 100_000;
const AGENTS = { usual: 10, large: 100 };

export type Sizes<Value> = Record<keyof typeof AGENTS, Value>;

export interface Sized {
  agents: number;
  db: string;
  /** The file of the policy in force. */
  policy: string;
}

/** The two ledgers, built now unless `folder` has them from an earlier run. */
export async function ledgersIn(folder: string): Promise<Sizes<Sized>> {
  const kept = join(folder, "rungs-scale");
  const sized = (place: string, agents: number): Sized => ({
    agents,
    db: join(place, `${agents}.db`),
    policy: join(place, `${agents}.yaml`),
  });
  if (!existsSync(kept)) {
    const partial = `${kept}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    const model = join(partial, "model.db");
    await withProgress("Writing one agent's history", (onProgress) => buildModel(model, EVENTS_PER_AGENT, onProgress));
    await checkCopying(model, join(partial, "pair.db"));
    for (const { agents, db, policy } of Object.values(AGENTS).map((count) => sized(partial, count))) {
      writeFileSync(policy, fleetOf(agents).policy);
      await withProgress(`Copying it for ${agents} agents`, (onProgress) => buildFleet(model, db, agents, onProgress));
    }
    for (const name of readdirSync(partial)) if (/^(model|pair)\./.test(name)) rmSync(join(partial, name));
    renameSync(partial, kept);
  }
  return { usual: sized(kept, AGENTS.usual), large: sized(kept, AGENTS.large) };
}

/** Copies must pass `verify`, and hold the very rows that `rebuild` makes of their events. */
async function checkCopying(model: string, db: string): Promise<void> {
  await buildFleet(model, db, 2, () => undefined);
  const copied = tableDigests(db);
  const rungs = await (await builtLibrary()).open({ db });
  try {
    const { first_bad } = await rungs.verify();
    if (first_bad) throw new Error(`Event ${first_bad.event} of a copied ledger is bad: ${first_bad.problem}.`);
    await rungs.rebuild();
  } finally {
    await rungs.close();
  }
  const tables = differingTables(copied, tableDigests(db)).filter((table) => table !== "head");
  if (tables.length > 0) throw new Error(`These tables were not copied as a rebuild makes them: ${tables.join(", ")}.`);
}
