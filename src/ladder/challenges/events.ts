import type { Json, Rung } from "../../api/common.js";
import { eventType } from "../../ledger/events.js";
import { actionStream, type Reason } from "../events.js";
import type { ActionRef } from "../scores/events.js";

/** The events behind a take-over. They are part of the action's stream. */

export interface ChallengeRef extends ActionRef {
  challenge: string;
}

export function challengeRef({ agent, action, challenge }: ChallengeRef): ChallengeRef {
  return { agent, action, challenge };
}

export interface ChallengeOpened extends ChallengeRef {
  challenger: string;
  incumbent: string;
  by: string;
  rung: Rung;
  success: number;
  margin: number;
  confidence: number;
  attempt: number;
}
export const CHALLENGE_OPENED = eventType<ChallengeOpened, Reason>("challenge.opened", actionStream);

export interface PairAdded extends ChallengeRef {
  position: number;
  by: string;
  /** A keyed hash. */
  input: string;
  /** The calls that it quotes. */
  decisions: string[];
  /** Who produced nothing. */
  missing: "challenger" | "incumbent" | "both" | null;
}
export const PAIR_ADDED = eventType<PairAdded, { input: Json; a: Json; b: Json }>("pair.added", actionStream);

/** True is good. */
export interface PairVerdict {
  position: number;
  challenger: boolean;
  incumbent: boolean;
}

export const PAIR_JUDGED = eventType<ChallengeRef & PairVerdict & { by: string }, Reason>("pair.judged", actionStream);

/** The upper ends of the intervals of the scorers' error rates. */
export interface ScorerErrors {
  false_pass: number;
  false_fail: number;
}

export interface PairsScored extends ChallengeRef {
  by: string;
  errors: ScorerErrors;
  verdicts: PairVerdict[];
}
export const PAIRS_SCORED = eventType<PairsScored>("challenge.scored", actionStream);

/** A signature that leaves the take-over waiting for further signers. */
export const CHALLENGE_SIGNED = eventType<ChallengeRef & { to: Rung; by: string }, Reason>(
  "challenge.signed",
  actionStream,
);

export const CHALLENGE_WITHDRAWN = eventType<ChallengeRef & { by: string }, Reason>(
  "challenge.withdrawn",
  actionStream,
);
