import type { DecisionRow } from "../../../core/decisions/tables.js";
import { DECISION_ENDORSED, DECISION_REVIEWED } from "../../../gate/events.js";
import { CALL_JUDGED } from "../../../ladder/events.js";
import { assess, isBadAssessment, type Source } from "../../../ladder/judgments.js";
import { isEvent, type LedgerEvent } from "../../../ledger/events.js";

/** A call, with those of its events that say more than its row does. */
export interface CallHistory {
  call: DecisionRow;
  events: LedgerEvent[];
}

const OUTCOMES: Source[] = ["person", "run_person", "judge", "run_judge"];

export function isOutcome(source: Source): boolean {
  return OUTCOMES.includes(source);
}

/** Most calls need none, which is what keeps a scorecard quick. `summed` is whether a limit may have charged it. */
export function eventsNeeded(call: DecisionRow, summed: boolean): number[] {
  const { approvals, state, result, judgments, released_at, resumed_seq, seq, contents } = call;
  const eventful =
    approvals !== undefined ||
    state === "expired" ||
    result?.source === "settlement" ||
    Object.values(judgments).some(({ good }) => !good);
  const release = summed && released_at !== null ? [resumed_seq ?? seq] : [];
  return eventful ? [...new Set([...release, ...contents])].sort((one, other) => one - other) : release;
}

/** The bad outcome that stands against it, if one does. An answer to a hold is no outcome. */
export function badOutcomeOf({ judgments }: DecisionRow): { source: Source; seq: number; time: number } | null {
  const source = OUTCOMES.find((each) => judgments[each]?.good === false);
  const judgment = source && judgments[source];
  if (!source || !judgment) return null;
  const said = Object.fromEntries(OUTCOMES.map((each) => [each, judgments[each]?.good]));
  return isBadAssessment(assess(said, false)) ? { source, seq: judgment.seq, time: judgment.time } : null;
}

/** How many times a person or a judge looked at it and let it pass, before anyone found fault. */
export function reviewsPassed({ call, events }: CallHistory): number {
  let passed = Number(call.rule === "plan");
  for (const event of events) {
    if (isEvent(DECISION_ENDORSED, event) || isEvent(DECISION_REVIEWED, event)) {
      if (event.facts.fingerprint !== null || ("answer" in event.facts && event.facts.answer === "reject")) break;
      passed++;
    } else if (isEvent(CALL_JUDGED, event) && event.facts.source !== "review") {
      if (!event.facts.good) break;
      passed++;
    }
  }
  return passed;
}
