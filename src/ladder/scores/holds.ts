import type { CheckRecall } from "../../api/evals.js";
import type { NextRung } from "../../api/standings.js";
import { evaluateCondition } from "../../policy/conditions.js";
import type { ActionPolicy, Check, KnownFailure } from "../../policy/policy.js";
import { someOf } from "../../policy/wording.js";
import type { LadderState } from "../standing.js";
import { counted } from "../wording.js";
import { digestOf } from "./digests.js";
import type { CycleOpened, CycleScored } from "./events.js";
import { verdictOf } from "./verdict.js";

const CYCLES_KEPT = 100;

/** A cycle of one standing. */
export interface ScoredCycle {
  id: string;
  cycle: string;
  /** When its work was done, which scoring it late does not change. */
  at: number;
  /** A digest of its thresholds. */
  thresholds: string;
  passed: boolean;
  summary: string;
  /** It has yet to be scored, and until then has not passed. */
  open?: true;
}

export function workTime({ calls, time }: Pick<CycleOpened, "calls"> & { time: number }): number {
  return calls?.to ?? time;
}

/** Oldest first, so that scoring a good old cycle cannot bury a bad new one. `scored` is null as it opens. */
export function withScored(
  recent: readonly ScoredCycle[],
  opened: CycleOpened & { time: number },
  scored: CycleScored | null,
): ScoredCycle[] {
  const { id, cycle } = opened;
  const verdict = scored && verdictOf(scored);
  const entry: ScoredCycle = {
    id,
    cycle,
    at: workTime(opened),
    thresholds: digestOf(opened.thresholds),
    passed: verdict?.status === "passed",
    ...(verdict ? { summary: verdict.summary } : { summary: "left open", open: true }),
  };
  const all = [...recent.filter((each) => each.id !== id), entry];
  return all.sort((one, other) => one.at - other.at || (one.id < other.id ? -1 : 1)).slice(-CYCLES_KEPT);
}

export function withAbandoned(recent: readonly ScoredCycle[], id: string): ScoredCycle[] {
  return recent.map((each) => {
    const { open: _, ...rest } = each;
    return each.id === id ? { ...rest, passed: false, summary: "abandoned" } : each;
  });
}

export interface Holds {
  blockers: NextRung["blockers"];
  /** What will hold it back from autonomous, while its next rung is a lower one. */
  ahead: string | null;
  /** The latest scored cycle, where the bar has `scores`. */
  cycle: ScoredCycle | null;
}

/** What a bar's `scores` and an action's known failures have against a promotion. */
export function holdsOn(
  action: ActionPolicy,
  state: LadderState,
  recent: readonly ScoredCycle[],
  caught: readonly string[],
): Holds {
  const blockers: Holds["blockers"] = [];
  const scores = scoresFault(state, recent);
  if (scores) blockers.push({ code: "scores", message: scores });
  const { target } = state.attempt;
  const aims = target === "autonomous" || (target !== null && action.ceiling === "autonomous");
  const failures = aims ? knownFailuresFault(action, caught) : null;
  const ahead = target === "autonomous" ? null : failures;
  if (failures && !ahead) blockers.push({ code: "known_failures", message: failures });
  return { blockers, ahead, cycle: (state.stint.bar.scores && recent.findLast(({ open }) => !open)) ?? null };
}

export function knownFailuresFault(action: ActionPolicy, caught: readonly string[]): string | null {
  const failures = checkRecall(action, caught);
  const missed = failures.filter(({ caught_by }) => caught_by === null).map(({ name }) => name);
  if (missed.length === 0) return null;
  const advice = action.checks.some((check) => "url" in check) ? " (`rungs test-checks` asks those with a URL)" : "";
  return `its checks miss ${missed.length} of ${counted(failures.length, "known failure")}: ${someOf(missed)}${advice}`;
}

function scoresFault({ stint: { bar }, attempt }: LadderState, recent: readonly ScoredCycle[]): string | null {
  if (!bar.scores) return null;
  const needed = Math.min(Math.max(1, bar.cycles), CYCLES_KEPT);
  const thresholds = digestOf(bar.scores);
  const degraded = recent.findLast(({ passed }) => !passed);
  const streak = recent
    .slice(degraded ? recent.indexOf(degraded) + 1 : 0)
    .filter((each) => each.at >= attempt.since && each.thresholds === thresholds).length;
  if (streak >= needed) return null;
  const since =
    degraded && degraded.at >= attempt.since ? ` since cycle ${degraded.cycle} was ${degraded.summary}` : "";
  return `${streak} of ${counted(needed, "scored cycle")} in a row passed${since}`;
}

export function catchOf(failure: KnownFailure, check: Check): string {
  return digestOf([failure, { ...check, timeout_ms: null }]);
}

/** An expression that errors has not caught anything: the failure only lacks a field that it reads. */
export function checkRecall(
  { known_failures = [], checks }: ActionPolicy,
  caught: readonly string[],
): CheckRecall["failures"] {
  return known_failures.map((failure) => {
    const catcher = checks.find((check) => {
      if ("url" in check) return caught.includes(catchOf(failure, check));
      const evaluated = evaluateCondition(check.expr, failure);
      return evaluated.ok && !evaluated.value;
    });
    return { name: failure.name, caught_by: catcher?.name ?? null };
  });
}
