import { DECISION_MADE, DECISION_RESUMED, type DecisionRef, type Release } from "../../gate/events.js";
import { meterOf } from "../../gate/limits.js";
import { joinKey, type LedgerEvent } from "../../ledger/events.js";
import type { ActionPolicy } from "../../policy/policy.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import type { View } from "../../store/transaction.js";
import type { RunRow } from "../runs/table.js";
import { METER_HISTORY, METERS } from "./tables.js";

function historyKey(meter: string, time: number): string {
  return joinKey(meter, String(Math.max(0, time)).padStart(16, "0"));
}

async function charge(
  rows: Rows,
  { time, facts }: LedgerEvent<DecisionRef & { release: Release | null }>,
): Promise<void> {
  for (const { meter, per, amount, action = facts.action } of facts.release?.charges ?? []) {
    if (per !== "window") continue;
    const key = joinKey(facts.agent, action ?? "", meter);
    const total = String(BigInt((await rows.get(METERS, key))?.total ?? 0) + BigInt(amount));
    rows.put(METERS, { key, total });
    rows.put(METER_HISTORY, { key: historyKey(key, time), total });
  }
}

export const METER_FOLDS: Fold[] = [fold(DECISION_MADE, charge), fold(DECISION_RESUMED, charge)];

/** A window's start is in the past, so its total is the same for every request of a batch. */
const startTotals = new WeakMap<View, Map<string, bigint>>();

async function totalAt(view: View, meter: string, time: number): Promise<bigint> {
  const totals = startTotals.get(view) ?? new Map<string, bigint>();
  startTotals.set(view, totals);
  const key = historyKey(meter, time);
  const known = totals.get(key);
  if (known !== undefined) return known;
  const [row] = await view.rows.find(METER_HISTORY, "key > ? AND key <= ? ORDER BY key DESC LIMIT 1", [
    joinKey(meter, ""),
    key,
  ]);
  const total = BigInt(row?.total ?? 0);
  totals.set(key, total);
  return total;
}

/** What each of an action's limits has let through: the total now, less the total when its window began. */
export async function usedOf(
  view: View,
  agent: string,
  action: ActionPolicy,
  run: RunRow | undefined,
): Promise<bigint[]> {
  const used: bigint[] = [];
  for (const limit of action.limits) {
    if (limit.per === "run") {
      used.push(BigInt(run?.spent[joinKey(action.name, meterOf(limit))] ?? 0));
      continue;
    }
    const meter = joinKey(agent, action.name, meterOf(limit));
    const total = BigInt((await view.rows.get(METERS, meter))?.total ?? 0);
    used.push(total - (await totalAt(view, meter, view.now - limit.per)));
  }
  return used;
}
