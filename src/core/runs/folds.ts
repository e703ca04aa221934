import {
  type Authority,
  DECISION_FINISHED,
  DECISION_MADE,
  DECISION_REFUSED,
  DECISION_RESUMED,
  type DecisionRef,
  type Release,
  RUN_ENDED,
  RUN_JUDGED,
  RUN_LOWERED,
  type RunRef,
} from "../../gate/events.js";
import { CLEAN_CONDUCT, withRelease, withVerdict } from "../../gate/run.js";
import type { Moment } from "../../ladder/standing.js";
import { changed } from "../../ledger/changed.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { nameKey, RUN_SERIALS, serialAt, serialOf } from "./serials.js";
import { findRun, RUNS, type RunRow, runKey, startOf, useOf } from "./table.js";

/** A run is ended until a call takes it up. Its limits, ratchets and handoff outlast any end. */
export async function runOrBlank(rows: Rows, { agent, run }: RunRef, at: Moment): Promise<RunRow> {
  const known = await findRun({ rows }, { agent, run });
  if (known) return known;
  const blank = blankRun({ agent, run }, at);
  rows.put(RUN_SERIALS, { key: nameKey({ agent, run }), serial: blank.serial });
  return blank;
}

export function blankRun({ agent, run }: RunRef, at: Moment): RunRow {
  const blank = {
    agent,
    run,
    serial: serialAt(at.seq),
    version: null,
    started_at: at.time,
    started_seq: at.seq,
    previous_end: at.time,
    last_at: at.time,
    ended_at: at.time,
    uses: 0,
    calls: 0,
    spent: {},
    cost: null,
    outcome: null,
    contents: [],
  };
  return Object.assign(blank, CLEAN_CONDUCT);
}

function afterVerdict(
  run: RunRow,
  ref: DecisionRef,
  authority: Pick<Authority, "would" | "verdict" | "rule" | "checks">,
  release: Release | null,
): RunRow {
  const { verdict, rule } = authority.would ?? authority;
  const failedCheck = rule === "check" && authority.checks.some((check) => check.status === "failed");
  const next = withVerdict(run, ref.id, verdict === "deny", failedCheck);
  return release ? afterRelease(next, ref, release) : next;
}

function afterRelease(run: RunRow, ref: DecisionRef, release: Release): RunRow {
  const spent = { ...run.spent };
  for (const { meter, per, amount, action = ref.action } of release.charges) {
    const key = joinKey(action ?? "", meter);
    if (per === "run") spent[key] = String(BigInt(spent[key] ?? 0) + BigInt(amount));
  }
  const ran = (release.actions ?? [ref.action]).reduce((each, action) => withRelease(each, ref.id, action), run);
  return changed(ran, { spent });
}

async function updateRunOf(
  rows: Rows,
  ref: { agent: string; run: string | null },
  change: (run: RunRow) => RunRow,
): Promise<void> {
  const serial = await serialOf(rows, ref);
  if (serial !== null) await rows.update(RUNS, runKey({ agent: ref.agent, serial }), change);
}

export const RUN_FOLDS: Fold[] = [
  fold(DECISION_MADE, async (rows, event) => {
    const { agent, run, version, verdict, rule, authority, release } = event.facts;
    if (run === null || rule === "missed") return;
    const before = await runOrBlank(rows, { agent, run }, event);
    if (event.facts.span?.apart && release) return rows.put(RUNS, afterRelease(before, event.facts, release));
    const started_seq = Math.min(startOf(before), event.seq);
    const underWay = changed(before, {
      version,
      started_seq,
      uses: useOf(before),
      previous_end: before.ended_at ?? before.previous_end,
      last_at: event.time,
      ended_at: null,
      calls: before.calls + 1,
    });
    rows.put(
      RUNS,
      afterVerdict(underWay, event.facts, { would: authority.would, checks: authority.checks, verdict, rule }, release),
    );
  }),

  fold(DECISION_RESUMED, (rows, { time, facts }) =>
    updateRunOf(rows, facts, (run) => afterVerdict({ ...run, last_at: time }, facts, facts.authority, facts.release)),
  ),

  fold(DECISION_REFUSED, (rows, { facts }) =>
    updateRunOf(rows, facts, (run) => withVerdict(run, facts.id, true, false)),
  ),

  fold(DECISION_FINISHED, (rows, { time, facts }) =>
    updateRunOf(rows, facts, (run) =>
      changed(run, {
        last_at: facts.source === "agent" ? time : run.last_at,
        unknown: run.unknown ?? (facts.status === "unknown" ? facts.id : null),
      }),
    ),
  ),

  fold(RUN_LOWERED, (rows, { time, facts }) =>
    updateRunOf(rows, facts, (run) => ({
      ...run,
      lowered: { cause: facts.cause, evidence: facts.evidence, time },
    })),
  ),

  fold(RUN_ENDED, async (rows, event) => {
    const run = await runOrBlank(rows, event.facts, event);
    rows.put(RUNS, { ...run, ended_at: event.facts.ended_at, cost: event.facts.cost ?? run.cost });
  }),

  fold(RUN_JUDGED, async (rows, event) => {
    const { good, by, action, cost } = event.facts;
    const run = await runOrBlank(rows, event.facts, event);
    // A corrected outcome is about the same task. Without its minutes, the run would drop out of the time horizon.
    const human_minutes = event.facts.human_minutes ?? run.outcome?.human_minutes ?? null;
    const outcome = action === null ? { good, by, time: event.time, human_minutes } : run.outcome;
    rows.put(RUNS, { ...run, outcome, cost: cost ?? run.cost, contents: [...run.contents, event.seq] });
  }),
];
