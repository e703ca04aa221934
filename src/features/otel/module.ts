import { eventType, joinKey } from "../../ledger/events.js";
import { fold, type StoreModule } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

/** Says which decision a span belongs to. */
export interface Link {
  agent: string;
  decision: string;
  /** True if the decision was made from this span, or if someone other than the agent sent it. */
  vouched: boolean;
  /** A keyed hash of the tool call's id, where the span has one. */
  call: string | null;
}

/** `names` are keyed hashes of the ways in which later spans and evaluations may refer to the call. */
export const SPAN_LINKED = eventType<Link & { names: string[] }>("span.linked");

export interface Finding {
  by: string;
  name: string;
  good: boolean;
  critical: boolean;
  score: number | null;
  /** By the evaluator's own clock. */
  at: number;
  /** The agents that the evaluator may judge. Null for all. */
  agents: string[] | null;
}

/** `target` is a decision's id or, while the span has yet to arrive, one of its names. */
export const EVALUATION_RECEIVED = eventType<Finding & { target: string; agent?: string; decision?: string }>(
  "evaluation.received",
);

export const LINKS = documentTable<Link & { name: string }>("span_links", (row) => joinKey(row.name, row.agent));

/** The latest finding of each evaluator under each name. */
export const FINDINGS = documentTable<{ target: string; findings: Finding[] }>("evaluations", (row) => row.target);

export function isSameQuestion(one: Finding, other: Finding): boolean {
  return one.by === other.by && one.name === other.name;
}

export const otelModule: StoreModule = {
  migrations: [createDocumentTables("otel-1", { span_links: {}, evaluations: {} })],
  projections: [LINKS, FINDINGS],
  folds: [
    fold(SPAN_LINKED, (rows, { facts: { names, ...link } }) => {
      for (const name of names) rows.put(LINKS, { ...link, name });
    }),
    fold(EVALUATION_RECEIVED, async (rows, { facts: { target, by, name, good, critical, score, at, agents } }) => {
      const finding = { by, name, good, critical, score, at, agents };
      const before = (await rows.get(FINDINGS, target))?.findings ?? [];
      rows.put(FINDINGS, { target, findings: [...before.filter((each) => !isSameQuestion(each, finding)), finding] });
    }),
  ],
};
