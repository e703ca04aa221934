import { CANARY_ANSWERED, CANARY_MADE } from "../../core/canaries/events.js";
import { PLAN_PROPOSED } from "../../core/plans/tables.js";
import { REVIEWER_FLAGGED } from "../../core/reviewers/events.js";
import { PROMOTION_READY } from "../../core/standings/events.js";
import { standingKey } from "../../core/standings/tables.js";
import {
  DECISION_ENDORSED,
  DECISION_EXPIRED,
  DECISION_FINISHED,
  DECISION_MADE,
  DECISION_RESUMED,
  DECISION_REVIEWED,
  RUN_LOWERED,
} from "../../gate/events.js";
import {
  ATTEMPT_STARTED,
  POLICY_APPLIED,
  PROMOTION_SIGNED,
  RECEIPT_CONTRADICTED,
  RUNG_CHANGED,
} from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { EVAL_SCORED } from "../../ladder/scores/events.js";
import { verdictOf } from "../../ladder/scores/verdict.js";
import type { LedgerEvent } from "../../ledger/events.js";
import { reaction, type StoreModule } from "../../store/module.js";
import type { Transaction } from "../../store/transaction.js";
import { abandonRemovedTargets, announce, revise } from "./queue.js";
import { COUNTS, LANES, NOTIFY_MIGRATIONS, OUTBOX, type OutboxRow } from "./tables.js";

function tell(
  tx: Transaction,
  type: OutboxRow["type"],
  { seq, facts }: LedgerEvent<{ agent: string }>,
  about: string | null = null,
): Promise<void> {
  return announce(tx, { type, agent: facts.agent, event: seq, about });
}

function endHold(tx: Transaction, { facts }: LedgerEvent<{ id: string }>): Promise<void> {
  return revise(tx, facts.id, { moot: true });
}

export const notifyModule: StoreModule = {
  migrations: NOTIFY_MIGRATIONS,
  projections: [],
  folds: [],
  own: [OUTBOX, COUNTS, LANES],
  reactions: [
    // These two follow every call, so they look no further than the event unless it is news.
    reaction(DECISION_MADE, (tx, event) =>
      event.facts.verdict === "hold" ? tell(tx, "decision.held", event, event.facts.id) : undefined,
    ),
    reaction(DECISION_FINISHED, (tx, event) =>
      event.facts.status === "unknown" ? tell(tx, "decision.unknown", event) : undefined,
    ),
    reaction(DECISION_ENDORSED, (tx, { facts }) => revise(tx, facts.id, { moot: false })),
    reaction(DECISION_REVIEWED, endHold),
    reaction(DECISION_RESUMED, endHold),
    reaction(DECISION_EXPIRED, endHold),
    reaction(CANARY_MADE, async (tx, { seq, facts: { id, agent, hold, at } }) => {
      if (hold) await announce(tx, { type: "decision.held", agent, event: seq, about: id, queued_at: at });
    }),
    reaction(CANARY_ANSWERED, endHold),
    reaction(PLAN_PROPOSED, (tx, event) => tell(tx, "plan.proposed", event)),
    reaction(EVAL_SCORED, (tx, event) =>
      verdictOf(event.facts).status === "degraded" ? tell(tx, "eval.degraded", event) : undefined,
    ),
    reaction(REVIEWER_FLAGGED, (tx, event) => tell(tx, "reviewer.flagged", event)),

    reaction(PROMOTION_READY, (tx, event) => tell(tx, "promotion.ready", event, standingKey(event.facts))),
    reaction(PROMOTION_SIGNED, (tx, { facts }) => revise(tx, standingKey(facts), { moot: false })),
    reaction(ATTEMPT_STARTED, (tx, { facts }) => revise(tx, standingKey(facts), { moot: true })),
    reaction(RUNG_CHANGED, async (tx, event) => {
      const { from, to } = event.facts;
      if (from === null) return;
      await revise(tx, standingKey(event.facts), { moot: true });
      if (isAbove(from, to)) await tell(tx, "rung.demoted", event);
    }),
    reaction(RECEIPT_CONTRADICTED, (tx, event) => tell(tx, "receipt.contradicted", event)),
    reaction(RUN_LOWERED, (tx, event) => tell(tx, "run.handed_off", event)),
    reaction(POLICY_APPLIED, abandonRemovedTargets),
  ],
};
