import { isEvent, type LedgerEvent } from "../../ledger/events.js";
import { ATTEMPT_STARTED, type AttemptStarted, RUNG_CHANGED } from "../events.js";
import { isAbove } from "../rungs.js";
import { type Signature, withSignature } from "../signatures.js";
import {
  CHALLENGE_SIGNED,
  CHALLENGE_WITHDRAWN,
  type ChallengeOpened,
  PAIR_ADDED,
  PAIR_JUDGED,
  PAIRS_SCORED,
  type PairVerdict,
  type ScorerErrors,
} from "./events.js";
import { firstMark, isFinal, isScored, judgedMark, UNJUDGED, worseMark } from "./marks.js";

export interface ChallengeState extends ChallengeOpened {
  time: number;
  marks: string;
  /** The highest that any of the scorers' verdicts came with. */
  errors: ScorerErrors;
  signatures: Signature[];
  end: { status: "won"; receipt: string } | { status: "withdrawn" | "void"; why: string } | null;
}

export function openedChallenge({ facts, time }: LedgerEvent<ChallengeOpened>): ChallengeState {
  return { ...facts, time, marks: "", errors: { false_pass: 0, false_fail: 0 }, signatures: [], end: null };
}

/**
 * The number that follows the action's earlier challenges by this challenger or of this incumbent, so that a new name
 * buys nothing. One that ended with no pair has spent nothing.
 */
export function attemptAfter(
  earlier: readonly ChallengeState[],
  { challenger, incumbent }: Pick<ChallengeOpened, "challenger" | "incumbent">,
): number {
  return earlier
    .filter((each) => each.challenger === challenger || each.incumbent === incumbent)
    .filter(({ end, marks }) => end === null || marks !== "")
    .reduce((next, { attempt }) => Math.max(next, attempt + 1), 1);
}

const VOIDING: Partial<Record<AttemptStarted["cause"], string>> = {
  bar: "the bar changed",
  covers: "the action came to cover other calls",
  tool: "the definition of its tool changed",
  cusum: "the challenger's own outcomes declined",
  critical: "the action had a critical outcome",
};

/** Takes an event of the challenge, or of its challenger's standing. Once it has ended, nothing changes it. */
export function followChallenge(state: ChallengeState, event: LedgerEvent): ChallengeState {
  if (state.end) return state;
  if (isEvent(PAIR_ADDED, event)) return { ...state, marks: state.marks + firstMark(event.facts.missing) };
  if (isEvent(PAIR_JUDGED, event)) return judged(state, event.facts);
  if (isEvent(PAIRS_SCORED, event)) {
    const { verdicts, errors } = event.facts;
    return {
      ...remarked(state, verdicts, (was, mark) => (was === UNJUDGED ? mark.toLowerCase() : was)),
      errors: {
        false_pass: Math.max(errors.false_pass, state.errors.false_pass),
        false_fail: Math.max(errors.false_fail, state.errors.false_fail),
      },
    };
  }
  if (isEvent(CHALLENGE_SIGNED, event))
    return {
      ...state,
      signatures: withSignature(state.signatures, { ...event.facts, time: event.time, grant: false }),
    };
  const end = endBy(event);
  return end ? { ...state, end } : state;
}

/**
 * The scorers' errors against the challenger offset those in its favour, so mending only the first kind would flatter it.
 * A person's verdict improves on theirs only where no earlier pair still rests on them.
 */
function judged(state: ChallengeState, verdict: PairVerdict): ChallengeState {
  return remarked(state, [verdict], (was, mark) => {
    if (isFinal(was)) return was;
    const picked = isScored(was) && isScored(state.marks.slice(0, verdict.position));
    return picked ? worseMark(was, mark) : mark;
  });
}

function remarked(
  state: ChallengeState,
  verdicts: readonly PairVerdict[],
  choose: (was: string, mark: string) => string,
): ChallengeState {
  const marks = [...state.marks];
  for (const verdict of verdicts) {
    const was = marks[verdict.position];
    if (was) marks[verdict.position] = choose(was, judgedMark(was, verdict));
  }
  return { ...state, marks: marks.join("") };
}

function endBy(event: LedgerEvent): ChallengeState["end"] {
  if (isEvent(CHALLENGE_WITHDRAWN, event)) return { status: "withdrawn", why: `by ${event.facts.by}` };
  if (isEvent(ATTEMPT_STARTED, event)) {
    const why = VOIDING[event.facts.cause];
    return why ? { status: "void", why } : null;
  }
  if (!isEvent(RUNG_CHANGED, event)) return null;
  const { cause, evidence, receipt, from, to } = event.facts;
  if (cause === "challenge") return evidence && { status: "won", receipt };
  return from !== null && isAbove(from, to) ? { status: "void", why: "the challenger was demoted" } : null;
}
