import type { JsonObject } from "../../api/common.js";
import type {
  CheckResult,
  Decision,
  DecisionApproval,
  DecisionEvidence,
  DecisionResult,
  DecisionReview,
} from "../../api/decisions.js";
import { type Field, fields } from "../terminal/layout.js";
import { jsonLines, type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { because, judgmentLabel, quorumLabel, rungLabel, stateLabel, UNPROTECTED } from "./labels.js";

const CHECK_TONES = { passed: "green", failed: "red", unavailable: "yellow" } as const;
export const UNCOUNTED = "too quick to count as evidence (min_review), or an approver is flagged";

export function decisionView(decision: Decision): Text[] {
  const { verdict, rule, reason, would, review, result, evidence, policy_version, canary } = decision;
  return [
    [toned("bold", `Decision ${decision.id}`), "  ", stateLabel(decision.state)],
    ...fields([
      ...callFields(decision),
      ["Verdict", `${verdict} (${rule}): ${reason}`],
      ["Mode", decision.mode === "observe" ? UNPROTECTED : null, would && `enforced: ${would.verdict} (${would.rule})`],
      ["Policy", policy_version === null ? null : `version ${policy_version}`],
      ["Receipt", decision.receipt],
      ["Earlier", decision.earlier],
      ...deadlineFields(decision),
      [
        "Review",
        review && reviewLine(review),
        review?.counted === false && !canary ? toned("yellow", UNCOUNTED) : null,
      ],
      ["Canary", canary ? toned("yellow", canary.why) : null],
      ["Released", decision.released_at && time(decision.released_at)],
      ...(result ? resultFields(result) : []),
      ["Evidence", ...(evidence ? evidenceLines(evidence) : [])],
    ]),
  ];
}

/** What was asked for, in full. */
export function callFields(decision: Decision): Field[] {
  const { rung, basis, effect } = decision;
  return [
    ["Asked", `${time(decision.time)} by ${decision.requested_by}`],
    ["Agent", `${decision.agent}, version ${decision.version}`],
    ["Run", decision.run],
    [
      "Action",
      [decision.action ?? "(the call matches no action)", rung && basis ? [" at ", rungLabel(rung, basis)] : ""],
    ],
    ["Effect", effect === "irreversible" ? toned("red", effect) : effect],
    ["Tool", toned("bold", decision.tool)],
    ["Arguments", ...(decision.erased ? [toned("dim", "(erased)")] : jsonLines(decision.args))],
    ["Before edit", ...objectLines(decision.original_args)],
    ["Context", ...objectLines(decision.context)],
    ["Checks", ...decision.checks.map(checkLine)],
    ["Rollback", decision.rollback],
    ["Approvers", decision.state === "held" && decision.approvers ? quorumLabel(decision.approvers) : null],
    ["Approved", ...decision.approvals.flatMap(approvalLines)],
  ];
}

export function deadlineFields({ state, expires_at, proceeds_at }: Decision): Field[] {
  if (state === "approved") return [["Lapses", expires_at && `${time(expires_at)}, unless the agent claims it`]];
  if (state !== "held") return [];
  return [
    ["Proceeds", proceeds_at && toned("yellow", `${time(proceeds_at)}, unless it is rejected`)],
    ["Expires", expires_at && time(expires_at)],
  ];
}

export function reviewLine({ answer, edited, by, time: at, reason }: DecisionReview): string {
  const done = answer === "reject" ? "rejected" : edited ? "edited and approved" : "approved";
  return `${done} by ${by} at ${time(at)}${because(reason)}`;
}

function approvalLines({ by, time: at, args, reason }: DecisionApproval): Text[] {
  return [`by ${by} at ${time(at)}${args ? ", as edited below" : ""}${because(reason)}`, ...objectLines(args)];
}

function objectLines(value: JsonObject | null): string[] {
  return value === null || Object.keys(value).length === 0 ? [] : jsonLines(value);
}

function checkLine({ name, status }: CheckResult): Text {
  return [`${name} `, toned(CHECK_TONES[status], status)];
}

function resultFields({ status, time: at, output, settled_by, failed_if_error }: DecisionResult): Field[] {
  return [
    [
      "Result",
      [stateLabel(status), ` at ${time(at)}`, settled_by === null ? "" : `, settled by ${settled_by}`],
      failed_if_error && toned("yellow", `failed_if could not be evaluated: ${failed_if_error}`),
    ],
    ["Output", ...(output === null ? [] : jsonLines(output))],
  ];
}

function evidenceLines({ picked, good, judgments }: DecisionEvidence): Text[] {
  return [
    [good === null ? "unjudged" : judgmentLabel(good), picked ? "; picked to count" : "; not picked to count"],
    ...judgments.flatMap(({ source, good, critical, by, time: at, reason, scores, actual }) => [
      [`${source}: `, judgmentLabel(good, critical), `${by ? `, by ${by}` : ""} at ${time(at)}${because(reason)}`],
      ...(scores === null ? [] : [`  scores ${JSON.stringify(scores)}`]),
      ...(actual === null ? [] : [`  the person did ${JSON.stringify(actual)}`]),
    ]),
  ];
}
