import type { Challenge } from "../../api/challenges.js";
import type { Basis, Rung } from "../../api/common.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { EvalsCheck } from "../evals/rule.js";
import { isAbove, lowerOf } from "../rungs.js";
import { knownFailuresFault, type ScoredCycle } from "../scores/holds.js";
import { basisAfterDemotion, type LadderState } from "../standing.js";
import { isScored } from "./marks.js";
import type { ChallengeState } from "./state.js";
import { type ChallengeEvidence, challengeEvidence } from "./test.js";

/** What is on record beside the pairs. `evals` and `recent` are the challenger's. */
export interface Surroundings {
  action: ActionPolicy;
  challenger: LadderState;
  incumbent: LadderState;
  evals: EvalsCheck | null;
  recent: readonly ScoredCycle[];
  caught: readonly string[];
  /** Whether any scorers may judge pairs now. */
  vouching: boolean;
}

export interface TakeOver {
  to: Rung;
  basis: Basis;
  evidence: ChallengeEvidence | null;
  /** What holds it, whatever the pairs show. */
  blockers: Challenge["blockers"];
}

export function takeOverOf(state: ChallengeState, around: Surroundings): TakeOver {
  const { action, challenger, incumbent, evals, recent, caught, vouching } = around;
  const to = lowerOf(lowerOf(state.rung, incumbent.step.rung), action.ceiling);
  const cycle = action.bar.scores && recent.at(-1);
  const faults = [
    ["incumbent", !isAbove(to, challenger.step.rung) && `the challenger is no lower than ${to}, the rung to be had`],
    [
      "scorers",
      !vouching && isScored(state.marks) && "its scorers may no longer vouch, so people must judge their pairs",
    ],
    ["evals", evals?.fault],
    ["scores", cycle?.passed === false && `the challenger's cycle ${cycle.cycle} was ${cycle.summary}`],
    ["known_failures", to === "autonomous" && knownFailuresFault(action, caught)],
  ] as const;
  return {
    to,
    basis: basisAfterDemotion(incumbent, to),
    evidence: challengeEvidence(state),
    blockers: faults.flatMap(([code, message]) => (message ? { code, message } : [])),
  };
}
