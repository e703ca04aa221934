import { DECISION_ENDORSED, DECISION_REVIEWED, type DecisionReviewed } from "../../gate/events.js";
import { NO_HABIT, withAnswer } from "../../gate/reflex.js";
import { CALL_JUDGED } from "../../ladder/events.js";
import { assess } from "../../ladder/judgments.js";
import type { LedgerEvent } from "../../ledger/events.js";
import { fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { judgmentsOf } from "../decisions/judging.js";
import { approversOf, DECISIONS } from "../decisions/tables.js";
import { REVIEWER_AUDITED } from "./events.js";
import { flagOn } from "./flags.js";
import {
  ANSWERS,
  type AnswerRow,
  answerKey,
  personOf,
  REVIEW_TIMES,
  REVIEWERS,
  REVIEWERS_MIGRATIONS,
} from "./tables.js";

const TIMES_KEPT = 50;

type Answered = LedgerEvent<Pick<DecisionReviewed, "id" | "agent" | "action" | "by" | "review_ms" | "quick">>;

export async function keepAnswer(rows: Rows, { time, facts }: Answered, kind: AnswerRow["kind"]): Promise<void> {
  const { id: decision, agent, action, by: name, review_ms: ms, quick = false } = facts;
  const person = personOf(name);
  const flag = kind === "approved" ? ((await flagOn(rows, name))?.seq ?? null) : null;
  rows.put(ANSWERS, { person, decision, agent, action, time, ms, kind, quick, overruled: false, flag });
  const habit = (await rows.get(REVIEWERS, person)) ?? NO_HABIT;
  const isCanary = kind === "caught" || kind === "passed";
  rows.put(REVIEWERS, { ...(isCanary ? habit : withAnswer(habit, time, quick)), person, name });
}

async function keepReview(rows: Rows, event: Answered, kind: AnswerRow["kind"]): Promise<void> {
  // An inferred answer lacks it, and is no named person's.
  if (event.facts.quick === undefined) return;
  await keepAnswer(rows, event, kind);
  const { receipt } = await rows.require(DECISIONS, event.facts.id);
  if (receipt === null) return;
  const earlier = (await rows.get(REVIEW_TIMES, receipt))?.ms ?? [];
  rows.put(REVIEW_TIMES, { receipt, ms: [...earlier, event.facts.review_ms].slice(-TIMES_KEPT) });
}

function approvalKind({ fingerprint }: Pick<DecisionReviewed, "fingerprint">): AnswerRow["kind"] {
  return fingerprint === null ? "approved" : "edited";
}

export const reviewersModule: StoreModule = {
  migrations: REVIEWERS_MIGRATIONS,
  projections: [REVIEWERS, ANSWERS, REVIEW_TIMES],
  folds: [
    fold(DECISION_ENDORSED, (rows, event) => keepReview(rows, event, approvalKind(event.facts))),
    fold(DECISION_REVIEWED, (rows, event) =>
      keepReview(rows, event, event.facts.answer === "reject" ? "rejected" : approvalKind(event.facts)),
    ),

    fold(CALL_JUDGED, async (rows, { facts }) => {
      if (facts.source === "review" || facts.source === "rule") return;
      const row = await rows.require(DECISIONS, facts.id);
      const { review: _, rule: __, ...outcomes } = judgmentsOf(row);
      const overruled = assess(outcomes, false) === "bad";
      for (const name of [...approversOf(row, null), ...(row.review ? [row.review.by] : [])]) {
        const answer = await rows.get(ANSWERS, answerKey({ person: personOf(name), decision: row.id }));
        if (answer?.kind === "approved" && answer.overruled !== overruled) rows.put(ANSWERS, { ...answer, overruled });
      }
    }),

    // Otherwise the answers that were audited would flag the person again.
    fold(REVIEWER_AUDITED, (rows, { facts }) =>
      rows.update(REVIEWERS, personOf(facts.reviewer), (row) => ({ ...row, quick: [] })),
    ),
  ],
};
