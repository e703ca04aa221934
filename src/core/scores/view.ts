import type { EvalCycle } from "../../api/evals.js";
import { verdictOf } from "../../ladder/scores/verdict.js";
import { isoTime } from "../input.js";
import { refOf } from "../standings/tables.js";
import type { EvalCycleRow } from "./tables.js";

const OPEN = { status: "open", blocked: false, resumable: true, summary: "open" } as const;

export function evalCycleView(row: EvalCycleRow): EvalCycle {
  const { id, cycle, thresholds, policy_version, receipt, scored } = structuredClone(row);
  const { status, blocked, resumable, summary } = scored ? verdictOf(scored) : OPEN;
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
    ...{ by, thresholds, policy_version, items, sampled, disputed },
    scores: (scored?.scores ?? []).map(({ scorer: _, range: __, ...score }) => score),
    ...{ judges_degraded, cost, outcomes, receipt },
  };
}
