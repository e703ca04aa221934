import type { PauseCause, Stage } from "../../api/checkpoints/protocol.js";
import type { FailureKind, GiveUpCause } from "../../api/checkpoints.js";
import type { Moment } from "../../ladder/standing.js";
import type { RunClaimed, RunPlanned } from "./events.js";
import type { Failure } from "./failures.js";

/** Workers that may die one after another without the run moving on. */
export const MAX_CRASHES = 10;

/** Where a checkpointed run stands. It is folded from facts alone. */
export interface Course extends RunPlanned {
  started_at: number;
  ended_at: number | null;
  stage: Stage;
  segment: number;
  attempt: number;
  called: boolean;
  saved: number;
  /** The events whose content has the plan, and the last good state. */
  plan_seq: number;
  state_seq: number;
  lease: number;
  /** Null while a worker has the run, or had it when it died. */
  pause: { cause: PauseCause; decision: string | null } | null;
  crashes: number;
  restarts: number;
  cause: GiveUpCause | null;
  /** `ms` runs up to `last_at`. */
  used: { steps: number; ms: number; cost: number };
  last_at: number;
  latest_failures: Failure[];
  failures: Record<FailureKind, number>;
  /** From each segment's first failure or crash until it passed. */
  recoveries_ms: number[];
  failing_since: number | null;
}

export function plannedCourse(facts: RunPlanned, { seq, time }: Moment): Course {
  return {
    ...facts,
    ...{ started_at: time, ended_at: null, last_at: time, plan_seq: seq, state_seq: seq },
    ...{ stage: "work", segment: 1, attempt: 1, called: false, saved: 0, lease: 0, crashes: 0, cause: null },
    pause: { cause: "interrupted", decision: null },
    used: { steps: 0, ms: 0, cost: 0 },
    failures: { slip: 0, repeated: 0, drift: 0, silent_success: 0 },
    ...{ latest_failures: [], recoveries_ms: [], failing_since: null, restarts: 0 },
  };
}

export function isOver({ stage }: Course): boolean {
  return stage === "completed" || stage === "gave_up";
}

export function workedMs({ used, pause, last_at, ended_at }: Course, until: number): number {
  return used.ms + (pause || ended_at !== null ? 0 : Math.max(0, until - last_at));
}

/** Every event of a worker's moves the run's own clock on, and shows that the worker has not died at once. */
export function workedUntil(course: Course, time: number): Course {
  return { ...course, used: { ...course.used, ms: workedMs(course, time) }, last_at: time, crashes: 0 };
}

export function claimed(course: Course, { lease, lost_at }: RunClaimed, time: number): Course {
  const used = { ...course.used, ms: workedMs(course, lost_at ?? course.last_at) };
  const crashes = course.crashes + Number(lost_at !== null);
  return {
    ...course,
    lease,
    used,
    crashes,
    pause: null,
    last_at: time,
    failing_since: course.failing_since ?? lost_at,
  };
}

/** Costs are rounded, so that 0.1 and 0.2 fit a budget of 0.3. */
export function spent(course: Course, steps: number, cost: number): Course {
  const { used } = course;
  return { ...course, used: { ...used, steps: used.steps + steps, cost: Number((used.cost + cost).toFixed(9)) } };
}

export function saved(course: Course, deferred: number, { seq, time }: Moment): Course {
  const next = { ...course, saved: course.segment, state_seq: seq };
  return deferred === 0 ? finished(next, time) : { ...recovered(next, time), stage: "deferred", attempt: 1 };
}

export function finished(course: Course, time: number): Course {
  const next = recovered(course, time);
  if (course.segment === course.segments) return { ...next, stage: "completed", ended_at: time };
  return { ...next, stage: "work", segment: course.segment + 1, attempt: 1, called: false };
}

function recovered(course: Course, time: number): Course {
  if (course.failing_since === null) return course;
  return { ...course, failing_since: null, recoveries_ms: [...course.recoveries_ms, time - course.failing_since] };
}

/** Budgets bound the work. They never stop what a checked segment deferred, nor the undoing. */
export function overBudget(course: Course, now: number, further_steps = 0): GiveUpCause | null {
  const { stage, budget, used } = course;
  if (stage !== "work") return null;
  if (used.steps + further_steps > budget.steps) return "steps";
  if (budget.cost !== null && used.cost > budget.cost) return "cost";
  return budget.seconds !== null && workedMs(course, now) >= budget.seconds * 1000 ? "seconds" : null;
}
