import type { FailureSource } from "../../api/checkpoints/protocol.js";
import type { FailureKind, GiveUpCause } from "../../api/checkpoints.js";
import type { Moment } from "../../ladder/standing.js";
import type { SegmentFailed } from "./events.js";

/** At least the most tries, so that all of a segment's are among them. */
const FAILURES_KEPT = 20;

export interface Failure extends Moment, Pick<SegmentFailed, "source" | "signature"> {
  segment: number;
  attempt: number;
  kind: FailureKind;
}

interface Failing {
  segment: number;
  attempt: number;
  tries: number;
  latest_failures: Failure[];
  failures: Record<FailureKind, number>;
  failing_since: number | null;
}

/** A broken invariant is drift, and a result that only the last check refuses had passed for a success. */
function kindOf(source: FailureSource, repeated: boolean): FailureKind {
  if (source === "invariant") return "drift";
  if (source === "accept") return "silent_success";
  return repeated ? "repeated" : "slip";
}

function isSame(one: Failure, other: Failure): boolean {
  const { segment, source, signature } = one;
  return signature !== null && signature === other.signature && source === other.source && segment === other.segment;
}

export function failed<Course extends Failing>(course: Course, facts: SegmentFailed, { seq, time }: Moment): Course {
  const { segment, attempt, latest_failures } = course;
  const latest: Failure = {
    seq,
    time,
    segment,
    attempt,
    source: facts.source,
    signature: facts.signature,
    kind: "slip",
  };
  const repeated = latest_failures.some((each) => isSame(each, latest));
  latest.kind = kindOf(latest.source, repeated);
  const failures = { ...course.failures, [latest.kind]: course.failures[latest.kind] + 1 };
  // What looked like a slip was the first of a repeated error.
  const earlier = latest_failures.map((each) => {
    if (each.kind !== "slip" || !isSame(each, latest)) return each;
    failures.slip--;
    failures.repeated++;
    return { ...each, kind: latest.kind };
  });
  return {
    ...course,
    attempt: attempt + 1,
    failures,
    latest_failures: [...earlier, latest].slice(-FAILURES_KEPT),
    failing_since: course.failing_since ?? time,
  };
}

/** How often the failure that ended the previous attempt has happened. */
export function timesSeen({ attempt, latest_failures }: Failing): number {
  const latest = attempt > 1 ? latest_failures.at(-1) : undefined;
  return latest ? latest_failures.filter((each) => each === latest || isSame(each, latest)).length : 0;
}

/** The same failure twice gets one attempt on fresh grounding, and never a plain retry. */
export function causeToGiveUp(course: Failing, can_reground: boolean): GiveUpCause | null {
  const [seen, out] = [timesSeen(course), course.attempt > course.tries];
  if (seen > 2 || (seen === 2 && (out || !can_reground))) return "repeated";
  return out ? "tries" : null;
}
