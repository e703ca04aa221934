import type { Habit } from "../../gate/reflex.js";
import { joinKey } from "../../ledger/events.js";
import { foldedName } from "../../policy/quorum.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

/** One key for every spelling of a name. Folding can lengthen a name, and an index takes only so much. */
export function personOf(name: string): string {
  return [...foldedName(name)].slice(0, 256).join("");
}

export interface ReviewerRow extends Habit {
  person: string;
  /** As last spelt. */
  name: string;
}

export const REVIEWERS = documentTable<ReviewerRow>("reviewers", (row) => row.person);

/** One person's latest answer to one call. */
export interface AnswerRow {
  person: string;
  decision: string;
  agent: string;
  action: string | null;
  time: number;
  ms: number;
  /** The last two are answers to a canary. */
  kind: "approved" | "edited" | "rejected" | "caught" | "passed";
  quick: boolean;
  overruled: boolean;
  /** For an approval by someone who was flagged: the event that flagged them. */
  flag: number | null;
}

export function answerKey({ person, decision }: Pick<AnswerRow, "person" | "decision">): string {
  return joinKey(person, decision);
}

export const ANSWERS = documentTable<AnswerRow>("answers", answerKey, {
  person: (row) => row.person,
  decision: (row) => row.decision,
  agent: (row) => row.agent,
  time: (row) => row.time,
  ms: (row) => row.ms,
  kind: (row) => row.kind,
  quick: (row) => Number(row.quick),
  overruled: (row) => Number(row.overruled),
  flag: (row) => row.flag,
  approved_as: ({ kind, agent, action }) => (kind === "approved" && action !== null ? joinKey(agent, action) : null),
});

/** The latest review times on one rung, by the receipt that put the action there. */
export const REVIEW_TIMES = documentTable<{ receipt: string; ms: number[] }>("review_times", (row) => row.receipt);

export const REVIEWERS_MIGRATIONS = [
  createDocumentTables("reviewers-1", {
    reviewers: {},
    answers: {
      columns: {
        person: "text",
        decision: "text",
        agent: "text",
        time: "integer",
        ms: "integer",
        kind: "text",
        quick: "integer",
        overruled: "integer",
        flag: "integer",
        approved_as: "text",
      },
      indexes: [
        ["person", "time"],
        ["approved_as", "decision"],
      ],
    },
    review_times: {},
  }),
];
