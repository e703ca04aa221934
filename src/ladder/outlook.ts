import type { DemotionOutlook, NextRung } from "../api/standings.js";
import type { ActionPolicy } from "../policy/policy.js";
import { badUnitsToAlarm, meanUnitsToAlarm } from "../stats/cusum.js";
import { attemptAlpha } from "../stats/mixture.js";
import { cycleLength, cycleStart, DAY_MS } from "./cycles.js";
import { declineLevel } from "./demotion.js";
import type { EvalsCheck } from "./evals/rule.js";
import type { Marks } from "./marks.js";
import { shortfall } from "./promotion.js";
import { auditShare, rungBelow, successFor } from "./rungs.js";
import type { Holds } from "./scores/holds.js";
import { type LadderState, successToShow, unjudgedUnits } from "./standing.js";
import { counted } from "./wording.js";

export interface Position {
  action: ActionPolicy;
  state: LadderState;
  marks: Marks;
  /** The attempt's number, and how many of its cycles count. */
  number: number;
  cycles: number;
  evals: EvalsCheck | null;
  holds: Holds;
  now: number;
}

/** What stands between an action and its next rung. */
export function nextRung(position: Position): NextRung | null {
  const { action, state, marks, cycles, evals, holds } = position;
  const { attempt, stint } = state;
  if (attempt.target === null) return null;
  const success = successToShow(state, attempt.target);
  const { good_needed, reviews, passes } = shortfall(
    state,
    marks,
    success,
    attemptAlpha(stint.bar.confidence, position.number),
  );
  const cyclesLeft = Math.max(0, stint.bar.cycles - cycles);
  const ready = passes && cyclesLeft === 0 && !evals?.fault && holds.blockers.length === 0;
  const unjudged = unjudgedUnits(state);
  const good = attempt.good + attempt.settling;

  const blockers: NextRung["blockers"] = [];
  if (reviews > 0 && good < good_needed) {
    blockers.push({
      code: "evidence",
      message: `${good} of the ${good_needed} good units needed, with ${attempt.bad} bad`,
    });
  }
  if (reviews > 0 && unjudged > 0) {
    const message = `${counted(unjudged, "picked unit")} not judged, and counted as bad until then: judge the oldest first`;
    blockers.push({ code: "unjudged", message });
  }
  if (reviews > unjudged && auditShare(action, state.step.rung) === 0) {
    blockers.push({ code: "no_audit", message: "`audit` is 0, so no unit is picked to be judged" });
  }
  if (!passes && attempt.settling > 0) {
    const settle = stint.bar.settle_ms > 0 ? " or for `settle` to pass" : "";
    const message = `${counted(attempt.settling, "good unit")} waiting for a run to end${settle}`;
    blockers.push({ code: "settling", message });
  }
  if (cyclesLeft > 0) {
    blockers.push({ code: "cycles", message: `${cycles} of ${stint.bar.cycles} cycles ended with a judged unit` });
  }
  if (evals?.fault) blockers.push({ code: "evals", message: evals.fault });
  blockers.push(...holds.blockers);
  if (ready) blockers.push({ code: "signoff", message: "the bar is met, and the promotion waits for a signature" });

  return {
    rung: attempt.target,
    success,
    ready,
    progress: reviews === 0 ? 1 : good / (good + reviews),
    reviews_needed: reviews,
    days_needed: daysNeeded(position, reviews, passes, cyclesLeft),
    cycles,
    cycles_needed: stint.bar.cycles,
    ...(evals && { board_result: evals.result }),
    blockers,
  };
}

function daysNeeded({ state, now }: Position, reviews: number, passes: boolean, cyclesLeft: number): number | null {
  const { attempt, stint } = state;
  const { bar } = stint;
  const good = attempt.good + attempt.settling;
  // At a rate no better than the bar, more of the same never passes.
  const belowBar = attempt.target !== null && good / (good + attempt.bad || 1) <= successToShow(state, attempt.target);
  if ((reviews > 0 && belowBar) || (cyclesLeft > 0 && bar.cycle === "labelled")) return null;
  // A burst in the first minutes says little about a day's pace, so an attempt is taken to be at least a day old.
  const forReviews = reviews === 0 ? 0 : (reviews * Math.max(DAY_MS, now - attempt.since)) / good;
  const forEvidence = passes ? 0 : forReviews + bar.settle_ms;
  const forCycles =
    bar.cycle === "labelled" ? 0 : cycleStart(bar.cycle, now) + cyclesLeft * cycleLength(bar.cycle) - now;
  return Math.ceil((10 * Math.max(forEvidence, forCycles)) / DAY_MS) / 10;
}

export function demotionOutlook({ action, state, marks }: Position): DemotionOutlook | null {
  const { rung } = state.step;
  const to = rungBelow(action, rung);
  if (to === null) return null;
  const { chart, value } = declineLevel(state, marks);
  const success = successFor(state.stint.bar, rung);
  // Four times the failures that the bar allows, which is a fall to 80% from a bar of 95%.
  const rate = Number(Math.max(1 - 4 * (1 - success), success / 2).toFixed(4));
  const judged = Math.round(meanUnitsToAlarm(chart, rate));
  const share = auditShare(action, rung);
  const detection = { rate, judged, total: share === 0 ? null : Math.round(judged / share) };
  return { to, bad_in_a_row: badUnitsToAlarm(chart, value), detection };
}
