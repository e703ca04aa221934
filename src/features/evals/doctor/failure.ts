import { sha256 } from "../../../ledger/chain.js";
import { canonical } from "../../../ledger/json.js";

export const FAILURE_KINDS = ["exit", "empty_output", "orphaned_batch", "judges_down"] as const;

/** An operational failure, before any secret is stripped from it. */
export interface Failure {
  kind: (typeof FAILURE_KINDS)[number];
  stage: string;
  summary: string;
  /** Two failures of one kind and stage with the same `occasion` are one failure. */
  occasion: string;
  /** What was seen of it, by heading. */
  logs: Record<string, string>;
}

export function failureId({ kind, stage, occasion }: Failure): string {
  return `fail_${sha256(canonical([kind, stage, occasion])).slice(0, 20)}`;
}
