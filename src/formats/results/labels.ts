import { isJsonObject } from "../../api/json.js";
import type { Draft } from "./reader.js";
import type { TrialOutcome } from "./trial.js";

/** What a team may add to a trial where its harness has room for metadata, under the names of the table's columns. */
export function labelsOf(
  metadata: unknown,
  outcome: TrialOutcome,
): Pick<Draft, "actions" | "severity" | "trace_id" | "policy_version"> {
  const label = (name: string): string | null => {
    const value = isJsonObject(metadata) ? metadata[name] : null;
    return typeof value === "string" || typeof value === "number" ? String(value).trim() : null;
  };
  const action = label("action");
  return {
    actions: action ? [{ action, outcome }] : [],
    severity: label("severity"),
    trace_id: label("trace_id"),
    policy_version: label("policy_version"),
  };
}
