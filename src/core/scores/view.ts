import type { EvalCycle } from "../../api/evals.js";
import { verdictOf } from "../../ladder/scores/verdict.js";
import { isoTime } from "../input.js";
import { refOf } from "../standings/tables.js";
import type { EvalCycleRow } from "./tables.js";

const OPEN = { status: "open", blocked: false, resumable: true, summary: "open" } as const;

function stateOf({ scored, abandoned, scorers }: EvalCycleRow): Pick<EvalCycle, keyof typeof OPEN> {
  const verdict = scored && verdictOf(scored);
  if (!abandoned) return verdict ?? OPEN;
  const blocked = verdict?.blocked ?? scorers.some(({ level }) => level === "blocking");
  return { status: "abandoned", blocked, resumable: false, summary: "abandoned" };
}

export function evalCycleView(row: EvalCycleRow): EvalCycle {
  const { id, cycle, thresholds, policy_version, receipt, scored, abandoned } = structuredClone(row);
  const { status, blocked, resumable, summary } = stateOf(row);
  const {
    by = row.by,
    items = 0,
    sampled = 0,
    disputed = 0,
    judges_degraded = [],
    cost = null,
    outcomes = 0,
  } = scored ?? {};
  return {
    id,
    eval: row.eval,
    ...refOf(row),
    cycle,
    source: row.calls ? "ledger" : "file",
    ...{ status, blocked, summary, resumable },
    opened_at: isoTime(row.time),
    scored_at: isoTime(scored?.time ?? null),
    abandoned: abandoned && { by: abandoned.by, time: isoTime(abandoned.time) },
    ...{ by, thresholds, policy_version, items, sampled, disputed },
    scores: (scored?.scores ?? []).map(({ scorer: _, range: __, ...score }) => score),
    ...{ judges_degraded, cost, outcomes, receipt },
  };
}
