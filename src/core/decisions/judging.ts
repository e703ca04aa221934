import type { Identity, Json } from "../../api/common.js";
import type { CheckResult } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { CALL_JUDGED } from "../../ladder/events.js";
import { assess, type Judgments, type Source } from "../../ladder/judgments.js";
import type { Transaction } from "../../store/transaction.js";
import { requireMayVouch } from "../reviewers/weigh.js";
import { type EvidenceChange, weighEvidence } from "../standings/weighing.js";
import { DECISIONS, type DecisionRow } from "./tables.js";

export interface Judgment {
  id: string;
  source: Source;
  good: boolean;
  by: string | null;
  critical?: boolean;
  scores?: Record<string, number>;
  reason?: string;
  actual?: Json;
}

export function authorOf(identity: Identity): { source: "judge" | "person"; by: string } {
  return { source: identity.role === "evaluator" ? "judge" : "person", by: identity.name };
}

export function judgmentsOf(row: DecisionRow): Judgments {
  return Object.fromEntries(Object.entries(row.judgments).map(([source, { good }]) => [source, good]));
}

/** Records judgments as one batch, at most one for each call, and lets the ladder act on them. */
export async function judgeCalls(tx: Transaction, judgments: readonly Judgment[]): Promise<void> {
  const changes: EvidenceChange[] = [];
  for (const { id, source, good, by, critical = false, scores = null, reason, actual } of judgments) {
    const row = await tx.rows.require(DECISIONS, id);
    const { agent, action, version, run, unit } = row;
    if (row.canary) throw new RungsError("conflict", `${id} belongs to a canary, so it takes no outcome.`);
    if (action === null)
      throw new RungsError("conflict", `${id} matched no action, so there is nothing for an outcome to count towards.`);
    if (good && by !== null && source !== "review") await requireMayVouch(tx, row, by);
    const missed = row.state === "missed";
    const before = judgmentsOf(row);
    const [was, now] = [assess(before, missed), assess({ ...before, [source]: good }, missed)];
    const content = reason === undefined && actual === undefined ? undefined : { reason, actual };
    await tx.record(
      CALL_JUDGED,
      { id, agent, action, version, run, unit, source, good, critical, by, scores, was, now },
      content,
    );
    // The same critical outcome sent twice, as a retry would, caps the action once.
    changes.push({
      agent,
      action,
      version,
      unit,
      decision: id,
      critical: critical && !row.judgments[source]?.critical,
    });
  }
  await weighEvidence(tx, changes);
}

export async function judgeFailedChecks(tx: Transaction, id: string, checks: readonly CheckResult[]): Promise<void> {
  const failed = checks.filter((check) => check.status === "failed").map((check) => check.name);
  if (failed.length === 0) return;
  await judgeCalls(tx, [
    { id, source: "rule", good: false, by: null, reason: `Failed the check ${failed.join(", ")}.` },
  ]);
}
