import type { Json } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { snapshot } from "../../api/json.js";
import { type Appraisal, appraise, conclude } from "../../core/decisions/appraisal.js";
import { fingerprintOf } from "../../core/decisions/fingerprints.js";
import { judgeFailedChecks } from "../../core/decisions/judging.js";
import { type CallRequest, prepareCall } from "../../core/decisions/request.js";
import { recordResult } from "../../core/decisions/result.js";
import { fieldsToRedact } from "../../core/decisions/secrets.js";
import { DECISIONS } from "../../core/decisions/tables.js";
import { agentPolicy } from "../../core/policies/current.js";
import { lowerRunIfDue } from "../../core/runs/lowering.js";
import { useNow } from "../../core/runs/table.js";
import { versionsOf } from "../../core/standings/lookup.js";
import { placeCall } from "../../core/standings/placement.js";
import { refOf } from "../../core/standings/tables.js";
import { weighEvidence } from "../../core/standings/weighing.js";
import type { ToolUse } from "../../formats/results/span.js";
import { embedded } from "../../formats/results/values.js";
import { DECISION_MADE, type DecisionMade } from "../../gate/events.js";
import { type Charge, meterOf } from "../../gate/limits.js";
import { maskedJson, Redaction } from "../../gate/redaction.js";
import { candidateActions } from "../../policy/match.js";
import type { Transaction } from "../../store/transaction.js";
import { runsOf } from "./names.js";
import { stated, type TracedSpan } from "./records.js";

const CLOCK_TOLERANCE_MS = 5 * 60_000;

export type ToolSpan = TracedSpan & { use: ToolUse };

/** The call that a span tells of, checked as one put to the gate is. It has yet to be given its agent. */
export function requestOf(span: ToolSpan, by: string): CallRequest {
  return prepareCall("", by, {
    tool: span.use.tool,
    args: span.use.args ?? {},
    context: embedded(span.attributes["rungs.context"]) as object | undefined,
    run: runsOf(span)[0],
    version: stated(span, "rungs.version") ?? undefined,
    cycle: stated(span, "rungs.cycle") ?? undefined,
    subject: stated(span, "rungs.subject") ?? undefined,
  });
}

/** Records a call that has already run, with its result and the verdict that it would have had. Returns its id. */
export async function observeCall(tx: Transaction, span: ToolSpan, request: CallRequest): Promise<string> {
  const started_at = span.time;
  if (started_at === null) throw new RungsError("invalid_input", "A tool span has no start time.");
  if (started_at > tx.now + CLOCK_TOLERANCE_MS)
    throw new RungsError("invalid_input", "A tool span starts more than 5 minutes from now. Check the sender's clock.");
  const { agent, run, by, variables } = request;
  const version = stated(span, "rungs.version") ?? (await versionInUse(tx, request));
  const fingerprint = fingerprintOf(tx, request.text);
  const appraisal = await appraise(tx, { agent, version, run, variables, fingerprint }, new Map());
  const { matched, ruling: would, checks } = appraisal;

  const apart = apartness(appraisal, started_at);
  // A check that had no arguments to read has found nothing out.
  const blind = span.use.args === null && checks.some(({ status }) => status !== "passed");
  const id = tx.newId("dec");
  const unit =
    matched && would.evidence && !apart && !blind
      ? await placeCall(tx, matched.action, matched.standing, {
          id,
          run: run === null ? null : useNow(tx, appraisal.run),
          cycle: request.cycle,
          step: matched.step,
        })
      : null;

  // It has run, even if a stop is in force, and it uses up no step of a plan.
  const ran = { ...would, verdict: "execute", rule: "observe" } as const;
  const charges = chargesOf(appraisal, tx.now - started_at);
  const { authority, release } = conclude({ ...appraisal, charges, binding: null }, ran, tx.now);
  const { verdict, rule, ...rest } = authority;
  const fields = fieldsToRedact(appraisal.agent, matched?.action);
  const redaction = new Redaction(fields);
  await tx.record(
    DECISION_MADE,
    {
      ...{ id, agent, version, run, by, tool: variables.tool, fingerprint, verdict, rule, unit, release },
      ...{ key: null, earlier: null, hold: null, span: { started_at, apart } },
      action: matched?.action.name ?? null,
      effect: matched?.action.effect ?? null,
      subject: request.subject === null ? undefined : tx.keyed.fingerprint("subject", request.subject),
      authority: { ...rest, mode: "observe", would: { verdict: would.verdict, rule: would.rule } },
    },
    {
      args: redaction.maskObject(variables.args),
      context: redaction.maskObject(variables.context),
      reason: reasonOf(span, started_at, appraisal, apart),
    },
  );
  if (matched && unit?.opens === false && unit.position !== null)
    await weighEvidence(tx, [{ ...refOf(matched.standing), unit }]);
  if (!blind) await judgeFailedChecks(tx, id, checks);
  const status = span.failure === null ? "succeeded" : "failed";
  await recordResult(tx, await tx.rows.require(DECISIONS, id), status, outputOf(span, fields), "span");
  await lowerRunIfDue(tx, request);
  return id;
}

/** Few spans name a version. Taking them for `default` would open one, from which later versions would inherit. */
async function versionInUse(tx: Transaction, { agent, version, variables }: CallRequest): Promise<string> {
  const policy = await agentPolicy(tx, agent);
  let latest = { version, used_at: -Infinity };
  for (const { name: action } of policy ? candidateActions(policy, variables.tool) : [])
    for (const standing of await versionsOf(tx, { agent, action }))
      if (standing.used_at > latest.used_at) latest = standing;
  return latest.version;
}

type Apart = NonNullable<DecisionMade["span"]>["apart"];

function apartness({ agent, matched }: Appraisal, started_at: number): Apart {
  if (agent?.mode !== "observe") return "enforced";
  return matched && started_at < matched.standing.attempt.since ? "earlier" : null;
}

/** A charge is dated now, so a call that has already left a limit's window is not charged to it. */
function chargesOf({ matched, actions, charges }: Appraisal, age_ms: number): Charge[] {
  return charges.filter(({ per, meter, action }) => {
    const { limits = [] } = actions?.find(({ name }) => name === action) ?? matched?.action ?? {};
    return per === "run" || limits.some((each) => each.per !== "run" && age_ms < each.per && meterOf(each) === meter);
  });
}

function reasonOf({ use }: ToolSpan, started_at: number, { ruling, pending }: Appraisal, apart: Apart): string {
  const sentences = [
    `Unprotected: a trace says that it ran at ${new Date(started_at).toISOString()}.`,
    `Enforced, the verdict would be ${ruling.verdict}.`,
    ruling.reason,
    use.args === null && "The trace does not have its arguments.",
    pending.length > 0 && "Checks by URL were not asked.",
    apart === "enforced" && "It is no evidence, since the gate did not see it.",
    apart === "earlier" && "It is no evidence, since it came before the present attempt.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Spans carry a structured result as JSON text, in which `redact` and `failed_if` must still find their fields. */
function outputOf({ use, failure }: ToolSpan, redact: string[]): Json | undefined {
  const given = use.result ?? failure;
  if (given === null) return undefined;
  const parsed = embedded(given);
  const isText = typeof given === "string" && (typeof parsed !== "object" || parsed === null);
  try {
    return snapshot(isText ? (redact.length > 0 ? maskedJson(given, redact) : given) : parsed, "output");
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    return "[not stored: it is too large, or not plain JSON]";
  }
}
