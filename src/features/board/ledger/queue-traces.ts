import type { TraceInput, TraceStep } from "../../../api/board-records.js";
import { requireAgent } from "../../../core/policies/current.js";
import { maskedJson } from "../../../gate/redaction.js";
import type { BoardRecorded } from "../../../ladder/evals/events.js";
import { candidateActions } from "../../../policy/match.js";
import type { AgentPolicy } from "../../../policy/policy.js";
import type { Transaction } from "../../../store/transaction.js";
import { TRACE_FLAGGED } from "./events.js";
import { TRACES, trialOf } from "./tables.js";

/** A trial is queued once, so recording its file again neither repeats a review nor undoes an erasure. */
export async function queueTraces(tx: Transaction, recorded: BoardRecorded, traces: TraceInput[]): Promise<void> {
  const { agent, version, result, evaluator, by, files } = recorded;
  const policy = await requireAgent(tx, agent);
  const names = new Map(files.map(({ file, sha256 }) => [sha256, file]));
  for (const { also = [], reason, steps, ...trace } of traces) {
    if ((await tx.rows.find(TRACES, "trial = ?", [trialOf({ agent, version, ...trace })])).length > 0) continue;
    const counts_for = policy.actions
      .map(({ name }) => name)
      .filter((each) => each === trace.action || also.includes(each));
    const file = names.get(trace.sha256) ?? "";
    await tx.record(
      TRACE_FLAGGED,
      { trace: tx.newId("trc"), agent, version, result, evaluator, by, ...trace, file, counts_for },
      { reason, steps: steps.map((step) => redacted(step, policy)) },
    );
  }
}

function redacted(step: TraceStep, agent: AgentPolicy): TraceStep {
  if (step.kind !== "call") return step;
  const fields = candidateActions(agent, step.tool).flatMap(({ redact }) => redact);
  if (fields.length === 0) return step;
  return { ...step, text: maskedJson(step.text, fields), output: step.output && maskedJson(step.output, fields) };
}
