import type { Decision } from "../../api/decisions.js";
import type { Handoff } from "../../api/runs.js";
import { fields } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { callFields, deadlineFields, reviewLine, UNCOUNTED } from "./decision.js";
import { handoffFields } from "./handoffs.js";
import { quorumLabel, stateLabel } from "./labels.js";

const STEPS = {
  approved: "approved",
  edited: "edited",
  rejected: "rejected",
  skipped: "skipped",
  gone: "no longer waiting",
} as const;
export type Step = keyof typeof STEPS;

interface Surroundings {
  /** In the queue, as "2 of 5". */
  place: string;
  earlier: Decision | null;
  handoff: Handoff | null;
}

export function holdView(decision: Decision, { place, earlier, handoff }: Surroundings): Text[] {
  return [
    [toned("bold", `Hold ${place}`), `  ${decision.id}`],
    ...fields([
      ...callFields(decision),
      ["Why held", toned("yellow", decision.reason)],
      ["Earlier", ...(earlier ? earlierLines(earlier) : [])],
      ...(handoff ? handoffFields(handoff) : []),
      ...deadlineFields(decision),
    ]),
  ];
}

function earlierLines({ id, state, review, original_args, args }: Decision): (Text | null)[] {
  return [
    [`the same call was decision ${id}: `, stateLabel(state)],
    review && reviewLine(review),
    original_args && `edited to ${JSON.stringify(args)}`,
  ];
}

export function answeredView({ id, state, approvers, review, evidence, canary }: Decision): Text[] {
  if (canary) {
    const what = ` ${id} was a canary, a test that could never run: ${canary.why}`;
    if (!canary.passed) return wrap([toned("green", "Caught."), what]);
    return [...wrap([toned("red", "Missed."), what]), ...wrap("Your approvals are no evidence until you are audited.")];
  }
  if (state === "held" && approvers) {
    const rest = `It stays held until ${quorumLabel(approvers)} have approved the same arguments.`;
    return wrap([toned("yellow", "Recorded your approval"), ` of ${id}. ${rest}`]);
  }
  if (review?.answer === "reject") return [[toned("red", "Rejected"), ` ${id}. It will not run.`]];
  const done = review?.edited ? "Edited and approved" : "Approved";
  const uncounted = evidence?.picked && review?.counted === false;
  return [
    [toned("green", done), ` ${id}. It runs when the agent asks again.`],
    ...(uncounted ? wrap(toned("yellow", `That was ${UNCOUNTED}: the call stays unjudged.`)) : []),
  ];
}

export function noLongerHeld({ id, state, review }: Decision): string {
  return review === null
    ? `${id} is not waiting for an answer: its state is ${state}.`
    : `${id} was answered first: ${reviewLine(review)}`;
}

export function sessionSummary(steps: Step[], queued: number): string {
  const counts: [number, string][] = Object.entries(STEPS).map(([step, words]) => [
    steps.filter((taken) => taken === step).length,
    words,
  ]);
  counts.push([queued - steps.length, "still waiting"]);
  const parts = counts.filter(([total]) => total > 0).map(([total, words]) => `${number(total)} ${words}`);
  return `${parts.join(", ")}.`;
}
