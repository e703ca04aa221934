import type { ReceiptEvidence } from "../../api/standings.js";
import { attemptAlarm, coverageAlarm, declineAlarm, incidentAlarm, poolAlarm } from "../../ladder/demotion.js";
import type { StandingRef } from "../../ladder/events.js";
import type { Marks, Range } from "../../ladder/marks.js";
import { rungBelow } from "../../ladder/rungs.js";
import { joinKey } from "../../ledger/events.js";
import { keyPrefix } from "../../store/paging.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { recordDemotion, startAttempt } from "./changes.js";
import { cyclesOfStint, isRegistered } from "./lookup.js";
import { loadMarks } from "./mark-pages.js";
import { CYCLES, POOLS, poolKey, refOf, STANDINGS, type StandingRow, standingKey } from "./tables.js";

/** The parts of a stint's evidence in which an alarm may have come up. The sets hold keys of rows. */
export interface Suspects {
  ref: StandingRef;
  stint: number;
  changed: Range | null;
  cycles: Set<string>;
  pools: Set<string>;
  coverage?: boolean;
}

type Alarm = Extract<ReceiptEvidence, { kind: "cusum" | "incidents" | "coverage" }>;

/** Demotes on an alarm at this rung's bar, or else starts a new attempt on one at the next rung's. */
export async function actOnAlarms(tx: Transaction, suspects: Suspects): Promise<void> {
  const standing = await tx.rows.require(STANDINGS, standingKey(suspects.ref));
  const governed = await governing(tx, standing);
  if (!governed || standing.stint.id !== suspects.stint) return;
  const marks = await loadMarks(tx.rows, standing.stint.id, standing.stint.picked);
  const to = rungBelow(governed.action, standing.step.rung);
  const evidence = to && (await firstAlarm(tx, standing, marks, suspects));
  if (to && evidence) await recordDemotion(tx, governed, standing, { to, cause: evidence.kind, evidence });
  else if (suspects.changed && attemptAlarm(standing, marks, suspects.changed))
    await startAttempt(tx, governed, standing, "cusum");
}

/** Reads the whole stint, for alarms that came while the action was at its floor or out of the policy. */
export async function actOnAllAlarms(tx: Transaction, standing: StandingRow): Promise<void> {
  const { id: stint, picked } = standing.stint;
  const [range, ...bounds] = keyPrefix(joinKey(standing.agent, standing.action, standing.step.rung));
  const pools = standing.first ? [] : await tx.rows.find(POOLS, `${range} ORDER BY key`, bounds);
  const cycles = await cyclesOfStint(tx, standing);
  await actOnAlarms(tx, {
    ref: refOf(standing),
    stint,
    changed: { from: 0, to: picked },
    cycles: new Set(cycles.map(({ label }) => joinKey(stint, label))),
    pools: new Set(pools.map(poolKey)),
    coverage: true,
  });
}

async function firstAlarm(
  tx: Transaction,
  standing: StandingRow,
  marks: Marks,
  { changed, cycles, pools, coverage }: Suspects,
): Promise<Alarm | null> {
  const decline = changed && declineAlarm(standing, marks, changed);
  if (decline) return decline;
  for (const key of cycles) {
    const incidents = incidentAlarm(standing, marks, await tx.rows.require(CYCLES, key));
    if (incidents) return incidents;
  }
  for (const key of pools) {
    const incidents = poolAlarm(standing, await tx.rows.require(POOLS, key));
    if (incidents && !(await isRegistered(tx, standing))) return incidents;
  }
  return coverage ? coverageAlarm(standing, marks) : null;
}
