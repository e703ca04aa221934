import type { JsonObject } from "../../../api/common.js";
import type { EvalItem, ItemScore, ScoredItem } from "../../../api/evals.js";
import { cycleName } from "../../../core/scores/tables.js";
import type { StandingRef } from "../../../ladder/events.js";
import type { ActionRef } from "../../../ladder/scores/events.js";
import { eventType } from "../../../ledger/events.js";
import { createDocumentTables } from "../../../store/schema.js";
import { documentTable } from "../../../store/table.js";

export interface ItemKept extends ActionRef {
  item: string;
  eval: string;
  cycle: string;
  decision: string | null;
  why: ScoredItem["why"];
  /** Whether it goes to a person. */
  wanted: boolean;
  /** Those that gave one. True is a pass. */
  verdicts: { name: string; scorer: string; judge: boolean; judges: [judge: string, passed: boolean][] }[];
}

/** `item` is as a judge or a person may see it. */
export const ITEM_KEPT = eventType<
  ItemKept,
  { name: string; item: JsonObject; scores: ItemScore[]; questions: EvalItem["questions"] }
>("item.kept");

export interface ItemRow extends ItemKept {
  seq: number;
  time: number;
  erased: boolean;
  label: { good: boolean; failed: string[]; by: string; time: number; seq: number } | null;
  /** Every event of it that may hold content. */
  contents: number[];
}

export function isAwaiting({ wanted, erased, label }: ItemRow): boolean {
  return wanted && !erased && label === null;
}

export const ITEMS = documentTable<ItemRow>("eval_items", (row) => row.item, {
  agent: (row) => row.agent,
  eval: (row) => row.eval,
  cycle: (row) => row.cycle,
  awaiting: (row) => (isAwaiting(row) ? row.eval : null),
  seq: (row) => row.seq,
});

/** A cycle that has ended and that a server has yet to score. No server takes it before `not_before`. */
export interface DueRow extends StandingRef {
  cycle: string;
  not_before: number;
  tries: number;
}

export const DUE = documentTable<DueRow>("eval_schedule", cycleName, { not_before: (row) => row.not_before });

export const EVALS_MIGRATIONS = [
  createDocumentTables("online-evals-1", {
    eval_items: {
      columns: { agent: "text", eval: "text", cycle: "text", awaiting: "text", seq: "integer" },
      indexes: [["cycle", "key"], ["awaiting", "key"], ["seq"]],
    },
    eval_schedule: { columns: { not_before: "integer" } },
  }),
];
