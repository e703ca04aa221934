import * as z from "zod";
import type { Json } from "../../api/common.js";
import type { Decision, ResultInput, SettleInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { snapshot } from "../../api/json.js";
import { DECISION_FINISHED } from "../../gate/events.js";
import { Redaction } from "../../gate/redaction.js";
import { type Evaluated, evaluateCondition } from "../../policy/conditions.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { isoTime, name, parseInput, prose, withReason } from "../input.js";
import { governing } from "../policies/current.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import type { Session } from "../session.js";
import { judgeCalls } from "./judging.js";
import { prefetchDecision } from "./prefetch.js";
import { requireDecision } from "./read.js";
import { fieldsToRedactOf } from "./secrets.js";
import { DECISIONS, type DecisionRow, refOfDecision } from "./tables.js";
import { decisionView, decisionViewFor } from "./view.js";

export const resultInput = z.strictObject({
  status: z.enum(["succeeded", "failed", "unknown"]),
  output: z.unknown().optional(),
});
export const settleInput = z.strictObject({ status: z.enum(["succeeded", "failed"]), reason: prose.optional() });

export async function reportResult({ store, identity }: Session, id: string, input: ResultInput): Promise<Decision> {
  authorize(identity, "put calls to the gate");
  const { status, ...given } = parseInput(resultInput, input);
  const output = given.output === undefined ? undefined : snapshot(given.output, "output");
  return store.write(
    async (tx) => {
      const row = await requireDecision(tx, identity, id);
      if (row.canary) throw new RungsError("conflict", `${id} was released to no agent, so it takes no result.`);
      // A result that comes after its time-out is still news. One that is sent twice is not.
      const unreported = row.result?.source === "timeout" || row.result?.source === "assumed";
      if (row.state === "released" || unreported) await recordResult(tx, row, status, output);
      else if (!repeatsResult(row, status)) {
        throw new RungsError(
          "conflict",
          row.result ? `${id} already has the result ${row.state}.` : `${id} is ${row.state}, and was never released.`,
        );
      }
      return decisionView(tx, await tx.rows.require(DECISIONS, id));
    },
    prefetchDecision(parseInput(name, id, "id")),
  );
}

function repeatsResult({ result, judgments }: DecisionRow, status: ResultInput["status"]): boolean {
  const overruledByFailedIf = status === "succeeded" && result?.status === "failed" && judgments.rule !== undefined;
  return result?.status === status || overruledByFailedIf;
}

export async function recordResult(
  tx: Transaction,
  row: DecisionRow,
  reported: ResultInput["status"],
  output: Json | undefined,
  source: "agent" | "span" = "agent",
): Promise<void> {
  const action = (await governing(tx, row))?.action;
  const failed =
    action?.failed_if && reported !== "unknown"
      ? await evaluateFailedIf(tx, row, action.failed_if, output ?? null)
      : null;
  const matched = failed?.ok === true && failed.value;
  const redaction = new Redaction(output === undefined ? [] : await fieldsToRedactOf(tx, row));
  const content = {
    output: output === undefined ? undefined : redaction.mask(output),
    failed_if_error: failed?.ok === false ? failed.error : undefined,
  };
  const facts = { ...refOfDecision(row), status: matched ? "failed" : reported, source, by: null } as const;
  await tx.record(DECISION_FINISHED, facts, output === undefined && !content.failed_if_error ? undefined : content);
  if (matched)
    await judgeCalls(tx, [
      { id: row.id, source: "rule", good: false, by: null, reason: "Its result matched failed_if." },
    ]);
  if (reported === "unknown") await lowerRunIfDue(tx, row);
}

/** For a call whose caller is gone. As after a time-out, a late result is still accepted. */
export async function recordLostResult(tx: Transaction, row: DecisionRow, status: "failed" | "unknown"): Promise<void> {
  await tx.record(DECISION_FINISHED, { ...refOfDecision(row), status, source: "timeout", by: null });
  await lowerRunIfDue(tx, row);
}

async function evaluateFailedIf(
  tx: Transaction,
  row: DecisionRow,
  condition: string,
  output: Json,
): Promise<Evaluated<boolean>> {
  const { tool, args, context } = await decisionView(tx, row);
  return evaluateCondition(condition, { tool, args, context, output });
}

export async function settle({ store, identity }: Session, id: string, input: SettleInput): Promise<Decision> {
  authorize(identity, "answer or settle calls");
  const { status, reason } = parseInput(settleInput, input);
  return store.write(async (tx) => {
    const row = await requireDecision(tx, identity, id);
    if (row.state !== "unknown") {
      const when =
        row.state === "released" && row.due !== null
          ? ` If no result comes, it turns unknown at ${isoTime(row.due)}, when its result_timeout has passed.`
          : "";
      throw new RungsError("conflict", `${id} is ${row.state}. Only an unknown outcome can be settled.${when}`);
    }
    await tx.record(
      DECISION_FINISHED,
      { ...refOfDecision(row), status, source: "settlement", by: identity.name },
      withReason(reason),
    );
    return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
  });
}
