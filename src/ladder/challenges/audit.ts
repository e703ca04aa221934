import { isEvent, joinKey, type LedgerEvent } from "../../ledger/events.js";
import type { ActionPolicy } from "../../policy/policy.js";
import { ATTEMPT_STARTED, RUNG_CHANGED, type StandingRef } from "../events.js";
import { successFor } from "../rungs.js";
import type { ActionRef } from "../scores/events.js";
import type { LadderState } from "../standing.js";
import {
  CHALLENGE_OPENED,
  CHALLENGE_SIGNED,
  CHALLENGE_WITHDRAWN,
  type ChallengeOpened,
  type ChallengeRef,
  PAIR_ADDED,
  PAIR_JUDGED,
  PAIRS_SCORED,
  type ScorerErrors,
} from "./events.js";
import { attemptAfter, type ChallengeState, followChallenge, openedChallenge } from "./state.js";

/** What the rest of the audit knows at the time of an event. */
export interface Known {
  action(ref: ActionRef): ActionPolicy | undefined;
  standing(ref: StandingRef): LadderState | undefined;
  errors(ref: ActionRef): ScorerErrors | undefined;
}

export interface AuditedChallenge {
  state: ChallengeState;
  problems: Set<string>;
  /** Its own, and those that its challenger has already won with. */
  inputs: Set<string>;
}

const OWN_EVENTS = [PAIR_ADDED, PAIR_JUDGED, PAIRS_SCORED, CHALLENGE_SIGNED, CHALLENGE_WITHDRAWN].map(
  ({ name }) => name,
);

/** Follows challenges through the ledger's events alone, and believes no term that it can work out. */
export class ChallengesAudit {
  readonly #known: Known;
  readonly #byId = new Map<string, AuditedChallenge>();
  readonly #byAction = new Map<string, AuditedChallenge[]>();
  readonly #latest = new Map<string, AuditedChallenge>();

  constructor(known: Known) {
    this.#known = known;
  }

  observe(event: LedgerEvent): void {
    if (isEvent(CHALLENGE_OPENED, event)) this.#open(event);
    const audited = this.#concerned(event);
    if (!audited) return;
    audited.state = followChallenge(audited.state, event);
    if (isEvent(PAIR_ADDED, event)) {
      if (audited.inputs.has(event.facts.input)) audited.problems.add("its challenge had one input twice");
      audited.inputs.add(event.facts.input);
    } else if (isEvent(PAIRS_SCORED, event)) {
      const [claimed, due] = [event.facts.errors, this.#known.errors(event.facts)];
      if (!due || claimed.false_pass < due.false_pass - 1e-6 || claimed.false_fail < due.false_fail - 1e-6)
        audited.problems.add("scorers judged its pairs with more trust than they had earned");
    }
  }

  /** The challenge in which this standing is the challenger, if one is open. */
  openFor({ agent, action, version }: StandingRef): AuditedChallenge | undefined {
    const audited = this.#latest.get(joinKey(agent, action, version));
    return audited?.state.end === null ? audited : undefined;
  }

  vouching(ref: ActionRef): boolean {
    return this.#known.errors(ref) !== undefined;
  }

  #concerned(event: LedgerEvent): AuditedChallenge | undefined {
    if (isEvent(RUNG_CHANGED, event)) return this.openFor(event.facts);
    if (isEvent(ATTEMPT_STARTED, event)) return this.openFor(event.facts);
    return OWN_EVENTS.includes(event.type) ? this.#byId.get((event.facts as ChallengeRef).challenge) : undefined;
  }

  #open(event: LedgerEvent<ChallengeOpened>): void {
    const { facts } = event;
    const key = joinKey(facts.agent, facts.action, facts.challenger);
    const bar = this.#known.action(facts)?.bar;
    const rung = this.#known.standing({ ...facts, version: facts.incumbent })?.step.rung;
    const earlier = this.#byAction.get(joinKey(facts.agent, facts.action)) ?? [];
    const problems = [
      facts.attempt !==
        attemptAfter(
          earlier.map(({ state }) => state),
          facts,
        ) && "its challenge had the wrong number",
      facts.rung !== rung && "the rung that its challenge froze was not the incumbent's",
      (bar?.confidence !== facts.confidence || successFor(bar, facts.rung) !== facts.success) &&
        "the bar that its challenge froze was not the policy's",
    ].filter((problem) => problem !== false);
    const won = earlier.filter(({ state }) => state.challenger === facts.challenger && state.end?.status === "won");
    const inputs = new Set(won.at(-1)?.inputs);
    const audited = { state: openedChallenge(event), problems: new Set(problems), inputs };
    this.#byAction.set(joinKey(facts.agent, facts.action), [...earlier, audited]);
    this.#latest.set(key, audited);
    this.#byId.set(facts.challenge, audited);
  }
}
