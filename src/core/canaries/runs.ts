import type { Canary } from "../../api/oversight.js";
import type { RunRef } from "../../gate/events.js";
import { joinKey } from "../../ledger/events.js";
import { type Filter, keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { DECISIONS } from "../decisions/tables.js";
import { nameKey, RUN_SERIALS } from "../runs/serials.js";
import { RUNS, type RunRow, runKey } from "../runs/table.js";

const SUFFIX = joinKey("", "canary");

/** The gate never looks under this key, so an agent that later uses the name starts a run that is all its own. */
export function canaryRunKey(ref: RunRef): string {
  return nameKey(ref) + SUFFIX;
}

export async function findCanaryRun({ rows }: Pick<View, "rows">, ref: RunRef): Promise<RunRow | undefined> {
  const serial = (await rows.get(RUN_SERIALS, canaryRunKey(ref)))?.serial;
  return serial === undefined ? undefined : rows.require(RUNS, runKey({ agent: ref.agent, serial }));
}

/** As `inRun`, but a name that no real run has may be a canary's. */
export function shownInRun({ agent, run }: { agent?: string; run: string }): Filter {
  if (agent !== undefined) {
    const keys = [nameKey({ agent, run }), canaryRunKey({ agent, run })];
    return ["run_serial = (SELECT serial FROM run_serials WHERE key IN (?, ?) ORDER BY key LIMIT 1)", ...keys];
  }
  const [range, ...bounds] = keyPrefix(run);
  const named = `FROM run_serials WHERE ${range}`;
  return [
    `run_serial IN (SELECT serial ${named} AND key NOT IN (SELECT key || ? ${named}))`,
    ...[...bounds, SUFFIX, ...bounds],
  ];
}

/** Undefined for a real run, and for a canary's until that has been answered. */
export async function revealedOfRun(view: View, { canary }: RunRow): Promise<Canary | undefined> {
  const [first] = canary?.calls ?? [];
  return first === undefined ? undefined : (await view.rows.require(DECISIONS, first)).canary?.revealed;
}
