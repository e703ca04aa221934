import type { Erasure } from "./audit.js";
import type { Json, JsonObject, Page, PageQuery, Rung } from "./common.js";

export interface ChallengeInput {
  agent: string;
  action: string;
  /** The new version. It is registered, and this action of it is put at shadow. */
  challenger: string;
  /** Needed only when several versions could be meant. */
  incumbent?: string;
  /** How far below the incumbent's the challenger's success rate may be. Default 0.05, from 0.005 to 0.25. */
  margin?: number;
  reason?: string;
}

/** `ready` lacks only signatures. `void` follows a critical outcome, a demotion of the challenger or a new bar. */
export const CHALLENGE_STATUSES = ["open", "ready", "won", "withdrawn", "void"] as const;
export type ChallengeStatus = (typeof CHALLENGE_STATUSES)[number];

/** A win is a pair in which only the challenger's side is good, and a loss one in which only the incumbent's is. */
export interface PairCounts {
  both_good: number;
  both_bad: number;
  wins: number;
  losses: number;
  unjudged: number;
}

export interface Challenge {
  id: string;
  time: string;
  by: string;
  agent: string;
  action: string;
  challenger: string;
  incumbent: string;
  /** Frozen at opening: the incumbent's rung, the success rate that its bar asks for, and the test's terms. */
  rung: Rung;
  success: number;
  margin: number;
  confidence: number;
  attempt: number;
  status: ChallengeStatus;
  pairs: PairCounts & { total: number; by_scorers: number };
  /** Further pairs with both sides good that would pass the test, taking the oldest unjudged first. */
  pairs_needed: number;
  /** What stands between an open challenge and the take-over. New codes may be added. */
  blockers: {
    code: "evidence" | "incumbent" | "retired" | "scorers" | "evals" | "scores" | "known_failures";
    message: string;
  }[];
  /** The scorers whose verdicts may judge its pairs. Empty where only people may. */
  scorers: string[];
  signed_by: string[];
  /** The take-over's. */
  receipt: string | null;
  summary: string;
}

export interface ChallengeQuery extends PageQuery {
  agent?: string;
  action?: string;
  /** Only those that are `open` or `ready`. */
  open?: boolean;
}

/** Stored outputs, or a decision of each version on the same `context`. Null is a side that produced nothing or threw. */
export type PairInput =
  | { input: Json; incumbent: Json; challenger: Json }
  | { decision: string; challenger: Json }
  | { decisions: { incumbent: string; challenger: string } };

export interface PairsAdded {
  added: number;
  /** Left out, since the challenge has had their input, or the challenger has already won with it. */
  repeated: number;
  challenge: Challenge;
}

/** An earlier call of the incumbent, for the challenger to try. */
export interface ChallengeCall {
  decision: string;
  input: JsonObject;
}

export interface ChallengePair {
  id: string;
  challenge: string;
  agent: string;
  action: string;
  /** All three are null once erased. A null side produced nothing. */
  input: Json;
  a: Json;
  b: Json;
  erased: boolean;
  /** Whether a person may still judge it. */
  awaiting: boolean;
  /** Whether scorers have judged it. Their marks are not shown, so that the person is not led. */
  scored: boolean;
  /** Null until a person has judged it. Only this tells which side was whose. */
  judgment: { a: boolean; b: boolean; challenger: "a" | "b"; by: string; time: string; reason: string | null } | null;
}

export interface PairQuery extends PageQuery {
  /**
   * `judgment`: those that nobody has judged. `person`: also those that only scorers have. `scorers`: those of
   * `judgment` that scorers could judge.
   */
  awaiting?: "judgment" | "person" | "scorers";
}

/** True is good. */
export interface PairJudgment {
  a: boolean;
  b: boolean;
  reason?: string;
}

export interface PairScores {
  /** The challenge's `scorers`, all of which gave an undisputed verdict on each side. */
  scorers: string[];
  /** At most 1,000. True if that side passed them all. */
  verdicts: { pair: string; a: boolean; b: boolean }[];
}

export interface ChallengeOperations {
  /** Freezes the terms. Throws `conflict` while the challenger has an open challenge for this action. */
  openChallenge(input: ChallengeInput): Promise<Challenge>;
  getChallenge(id: string): Promise<Challenge>;
  /** Newest first. */
  listChallenges(query?: ChallengeQuery): Promise<Page<Challenge>>;
  /** The incumbent's calls whose `context` the challenge has not had, oldest first. */
  listChallengeCalls(id: string, query?: PageQuery): Promise<Page<ChallengeCall>>;
  /** At most 100, all or none. */
  addChallengePairs(id: string, pairs: PairInput[]): Promise<PairsAdded>;
  /** Pairs the two versions' calls by `context`. One that is alone for ten minutes is paired with nothing. */
  pairChallengeCalls(id: string): Promise<PairsAdded>;
  /** In the order added, which is the order in which the test reads them. */
  listChallengePairs(id: string, query?: PairQuery): Promise<Page<ChallengePair>>;
  /**
   * A person's verdict, which is final. Out of order, it overrules the scorers' only against the challenger. Throws
   * `conflict` unless the pair is `awaiting`.
   */
  judgeChallengePair(pair: string, judgment: PairJudgment): Promise<ChallengePair>;
  /** The scorers' verdicts. Pairs that have one already are passed over. */
  scoreChallengePairs(id: string, scores: PairScores): Promise<Challenge>;
  /** Signs the take-over, which happens with the last signature needed. Throws `not_earned` unless it is `ready`. */
  signChallenge(id: string, input?: { reason?: string }): Promise<Challenge>;
  withdrawChallenge(id: string, input?: { reason?: string }): Promise<Challenge>;
  /** Erases the inputs, outputs and reasons of its pairs. Judgments keep their effect. */
  eraseChallengePairs(id: string): Promise<Erasure>;
}
