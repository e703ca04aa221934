import type { ReceiptEvidence } from "../../api/standings.js";
import { isEvent, joinKey, type LedgerEvent } from "../../ledger/events.js";
import { evalOf, scorersOf } from "../../policy/evals.js";
import type { ActionPolicy, Policy } from "../../policy/policy.js";
import type { StandingRef } from "../events.js";
import type { LadderState } from "../standing.js";
import { scorerDigest } from "./digests.js";
import {
  type ActionRef,
  CHECKS_TESTED,
  type CycleOpened,
  type CycleScored,
  EVAL_ABANDONED,
  EVAL_OPENED,
  EVAL_SCORED,
  ITEM_LABELLED,
  LEVEL_CHANGED,
  type LevelChanged,
  RECALL_MEASURED,
} from "./events.js";
import { type Holds, holdsOn, type ScoredCycle, withAbandoned, withScored, workTime } from "./holds.js";
import { trustIn } from "./trust.js";
import { emptyTrust, scorerState, type TrustBook, withLabel, withLevel, withRecall } from "./trust-book.js";
import { demoting, heldTo } from "./verdict.js";

export type ScoresEvidence = Extract<ReceiptEvidence, { kind: "scores" }>;

interface Followed {
  trust: TrustBook;
  opened: Map<string, CycleOpened & { time: number }>;
  /** By version. */
  recent: Map<string, ScoredCycle[]>;
  caught: string[];
  /** The demotion that the cycle scored last calls for. */
  alarm: { version: string; at: number; evidence: ScoresEvidence } | null;
}

/** Follows labels, levels and cycles through the ledger's events alone, and believes no level or result that it cannot work out. */
export class ScoresAudit {
  readonly #actions = new Map<string, Followed>();

  observe(event: LedgerEvent, policy: Policy): void {
    if (isEvent(EVAL_OPENED, event)) {
      this.#open({ ...event.facts, time: event.time });
    } else if (isEvent(EVAL_SCORED, event)) {
      this.#score(event.facts);
    } else if (isEvent(EVAL_ABANDONED, event)) {
      const { id, version } = event.facts;
      const { opened, recent } = this.#of(event.facts);
      opened.delete(id);
      recent.set(version, withAbandoned(recent.get(version) ?? [], id));
    } else if (isEvent(CHECKS_TESTED, event)) {
      this.#of(event.facts).caught = event.facts.caught;
    } else if (isEvent(ITEM_LABELLED, event)) {
      this.#trust(event.facts, (book) => withLabel(book, event.facts, event.seq));
    } else if (isEvent(RECALL_MEASURED, event)) {
      this.#trust(event.facts, (book) => withRecall(book, event.facts));
    } else if (isEvent(LEVEL_CHANGED, event)) {
      this.#trust(event.facts, (book) =>
        isDue(book, event.facts, policy) ? withLevel(book, event.facts, event) : book,
      );
    }
  }

  holds(ref: StandingRef, action: ActionPolicy, state: LadderState): Holds {
    const { recent, caught } = this.records(ref);
    return holdsOn(action, state, recent, caught);
  }

  records(ref: StandingRef): { recent: ScoredCycle[]; caught: string[] } {
    const { recent, caught } = this.#of(ref);
    return { recent: recent.get(ref.version) ?? [], caught };
  }

  trustBook(ref: ActionRef): TrustBook {
    return this.#of(ref).trust;
  }

  alarm(ref: StandingRef, state: LadderState): ScoresEvidence | null {
    const { alarm } = this.#of(ref);
    return alarm?.version === ref.version && alarm.at >= state.rung_since ? alarm.evidence : null;
  }

  #open(cycle: CycleOpened & { time: number }): void {
    const { opened, recent, trust } = this.#of(cycle);
    const scorers = cycle.scorers.map((each) => ({ ...each, level: scorerState(trust, each.scorer).level }));
    opened.set(cycle.id, { ...cycle, scorers });
    recent.set(cycle.version, withScored(recent.get(cycle.version) ?? [], cycle, null));
  }

  #score(claimed: CycleScored): void {
    const followed = this.#of(claimed);
    const opened = followed.opened.get(claimed.id);
    if (!opened) return;
    const unsent = [...opened.thresholds, ...opened.scorers].some(
      ({ name }) => !claimed.scores.some((score) => score.name === name),
    );
    if (unsent) return;
    const scores = claimed.scores.map((score) => heldTo(opened, score));
    const scored = { ...claimed, scores };
    followed.recent.set(scored.version, withScored(followed.recent.get(scored.version) ?? [], opened, scored));
    const evidence = scoresEvidence(opened, demoting(scores, followed.trust));
    followed.alarm = evidence && { version: scored.version, at: workTime(opened), evidence };
  }

  #trust(ref: ActionRef, change: (book: TrustBook) => TrustBook): void {
    const followed = this.#of(ref);
    followed.trust = change(followed.trust);
  }

  #of(ref: ActionRef): Followed {
    const key = joinKey(ref.agent, ref.action);
    const fresh = (): Followed => ({
      trust: emptyTrust(ref),
      opened: new Map(),
      recent: new Map(),
      caught: [],
      alarm: null,
    });
    const followed = this.#actions.get(key) ?? fresh();
    this.#actions.set(key, followed);
    return followed;
  }
}

export function scoresEvidence({ id, cycle }: CycleOpened, missed: string[]): ScoresEvidence | null {
  return missed.length === 0 ? null : { kind: "scores", eval_cycle: id, cycle, missed };
}

function isDue(book: TrustBook, change: LevelChanged, policy: Policy): boolean {
  if (change.to === "report_only") return true;
  const definition = evalOf(policy, change);
  const scorer = definition && scorersOf(definition).find((each) => scorerDigest(definition, each) === change.scorer);
  return definition !== undefined && scorer !== undefined && trustIn(book, definition, scorer).due?.to === change.to;
}
