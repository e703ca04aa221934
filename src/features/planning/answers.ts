import { unverifiedBreakEven, verifiedBreakEven } from "./break-even.js";
import { type Checker, chainSuccess, type Prospect, repaired, retried, stepsToThreshold, unchecked } from "./chain.js";
import { across, type Estimate } from "./estimate.js";
import { bestSeenAtCheck, bestSeenAtOnce, type Spacing, youngDaly } from "./interval.js";
import { trialsForClaim, trialsForPower, trialsLookingOften } from "./trials.js";

/** Each answer repeats what it was given, and says what it assumes. */
export type Answer<Given, Found, Rate = Estimate> = Found & { rate: Rate; given: Given; assumptions: string[] };
export type Prospects = Record<keyof Prospect, Estimate>;
export type Spacings = Record<keyof Spacing, Estimate>;

const INDEPENDENT = "Every step succeeds at the same rate, whatever happened before it.";
const FATAL = "One wrong step spoils the task, and the agent never mends it unprompted.";
const FRESH = "A retry starts from the last good state, and is as likely to succeed as the first try.";
const CHECKER = "The checker's misses and false alarms are independent of each other.";
const IN_STEPS = "Costs are in steps: one try at one step costs 1.";

export type ChainAnswer = Answer<{ steps: number }, { success: Estimate }>;

export function planChain(rate: Estimate, given: ChainAnswer["given"]): ChainAnswer {
  const found = across(rate, (p) => ({ success: chainSuccess(p, given.steps) }));
  return { rate, given, ...found, assumptions: [INDEPENDENT, FATAL] };
}

export type StepsAnswer = Answer<{ threshold: number }, { steps: Estimate }>;

export function planSteps(rate: Estimate, given: StepsAnswer["given"]): StepsAnswer {
  const found = across(rate, (p) => ({ steps: stepsToThreshold(p, given.threshold) }));
  return { rate, given, ...found, assumptions: [INDEPENDENT, FATAL] };
}

export type VerifierAnswer = Answer<
  Checker & { steps: number; repair_cost: number; tries: number },
  Record<"unchecked" | "repaired" | "retried", Prospects> & { false_alarms: Estimate }
>;

export function planVerifier(rate: Estimate, given: VerifierAnswer["given"]): VerifierAnswer {
  const { steps } = given;
  return {
    rate,
    given,
    unchecked: across(rate, (p) => unchecked(p, steps)),
    repaired: across(rate, (p) => repaired(p, steps, given)),
    retried: across(rate, (p) => retried(p, steps, { ...given, every: 1 })),
    ...across(rate, (p) => ({ false_alarms: steps * p * given.false_alarm })),
    assumptions: [
      INDEPENDENT,
      FATAL,
      CHECKER,
      "Repaired: whatever is flagged is put right for certain, so a false alarm costs work and does no harm.",
      `Retried: the agent does a flagged step again, and is checked again. ${FRESH}`,
      IN_STEPS,
    ],
  };
}

export type CheckpointsAnswer = Answer<
  Checker & { steps: number; every: number; tries: number },
  Record<"unchecked" | "checkpointed", Prospects>
>;

export function planCheckpoints(rate: Estimate, given: CheckpointsAnswer["given"]): CheckpointsAnswer {
  const stops = "The task stops when a segment has used up its tries. An error that passes its check is never found.";
  return {
    rate,
    given,
    unchecked: across(rate, (p) => unchecked(p, given.steps)),
    checkpointed: across(rate, (p) => retried(p, given.steps, given)),
    assumptions: [INDEPENDENT, FATAL, FRESH, CHECKER, stops, IN_STEPS],
  };
}

export type IntervalAnswer = Answer<
  { check_cost: number },
  Record<"young_daly" | "seen_at_once" | "seen_at_check", Spacings>
>;

export function planInterval(rate: Estimate, given: IntervalAnswer["given"]): IntervalAnswer {
  return {
    rate,
    given,
    young_daly: across(rate, (p) => youngDaly(p, given.check_cost)),
    seen_at_once: across(rate, (p) => bestSeenAtOnce(p, given.check_cost)),
    seen_at_check: across(rate, (p) => bestSeenAtCheck(p, given.check_cost)),
    assumptions: [
      INDEPENDENT,
      FRESH,
      "Every failure is found, tries are unlimited, and restoring a checkpoint is free.",
      "Young–Daly is an approximation for rare failures that show at once. If only the check finds them, use the last row.",
      IN_STEPS,
    ],
  };
}

/** `pays` is null without a rate, and `unclear` when the rate's interval lies on both sides. */
export interface BreakEven {
  break_even: number;
  pays: "yes" | "no" | "unclear" | null;
}

export type BreakEvenAnswer = Answer<
  { attempt: number; manual: number; verification?: number; value?: number; loss?: number },
  Record<"verified" | "unverified", BreakEven | null>,
  Estimate | null
>;

export function planBreakEven(rate: Estimate | null, given: BreakEvenAnswer["given"]): BreakEvenAnswer {
  const { attempt, manual, verification, value, loss } = given;
  const against = (break_even: number, orEqual: boolean): BreakEven => {
    if (rate === null) return { break_even, pays: null };
    // The slack keeps a rate that equals the break-even from falling on either side by rounding.
    const clears = (p = rate.value): boolean => p - break_even > (orEqual ? -1e-12 : 1e-12);
    return { break_even, pays: clears(rate.low) ? "yes" : clears(rate.high) ? "unclear" : "no" };
  };
  const verified = verification === undefined ? null : against(verifiedBreakEven(attempt, verification, manual), false);
  const unverified =
    value === undefined || loss === undefined ? null : against(unverifiedBreakEven(attempt, manual, value, loss), true);
  const assumptions = [
    "The rate is that of a whole task. All amounts are in one unit, such as minutes or money.",
    "A person who does the task by hand always succeeds.",
    verified && "Verified: verification finds every failure, and a person then does the task from the start.",
    unverified &&
      "Unverified: a failure forgoes the value and causes the loss. Only the mean counts, not the worst case.",
  ].filter((line) => line !== null);
  return { rate, given, verified, unverified, assumptions };
}

export type TrialsAnswer = Answer<
  { claim: number; confidence: number; failures: number; power: number },
  { trials: number; trials_looking_often: number; at_rate: Record<"trials" | "failures", Estimate> | null },
  Estimate | null
>;

export function planTrials(rate: Estimate | null, given: TrialsAnswer["given"]): TrialsAnswer {
  const { claim, confidence, failures } = given;
  return {
    rate,
    given,
    trials: trialsForClaim(claim, confidence, failures),
    trials_looking_often: trialsLookingOften(claim, confidence, failures),
    at_rate: rate && across(rate, (p) => trialsForPower(p, given), 1),
    assumptions: [
      "Trials are independent, and drawn from the tasks that the claim is about. Repeats of one task are not.",
      "A fixed test is exact and one-sided. Its size is chosen beforehand, and it is read once, on new trials.",
    ],
  };
}
