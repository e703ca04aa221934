import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { site } from "../server/helpers.js";
import { everything, expectSound, policyText, scratchFolder } from "../support/world.js";

export const hex = (bytes) => randomBytes(bytes).toString("hex");
export const TRACE = "5b8efff798038103d269b633813fc60c";

function wrapped(value) {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "number") return { doubleValue: value };
  return { stringValue: JSON.stringify(value) };
}
export const pairs = (attributes) =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : { key, value: wrapped(value) }));
export const nanos = (ms) => `${ms}000000`;

export function span(attributes = {}, { time = Date.now(), ...rest } = {}) {
  const ids = { traceId: TRACE, spanId: hex(8) };
  return { ...ids, name: "work", startTimeUnixNano: nanos(time), attributes: pairs(attributes), ...rest };
}

export function toolSpan(args = { amount: 1 }, attributes = {}, rest = {}) {
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "issue_refund" };
  return span({ ...tool, "gen_ai.tool.call.arguments": args ?? undefined, ...attributes }, rest);
}

export function evaluation({ traceId, spanId }, label, attributes = {}, time = Date.now()) {
  const finding = { "gen_ai.evaluation.name": "accuracy", "gen_ai.evaluation.score.label": label, ...attributes };
  const eventName = "gen_ai.evaluation.result";
  return { traceId, spanId, eventName, timeUnixNano: nanos(time), attributes: pairs(finding) };
}

export const traces = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
export const logs = (...logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

export const OBSERVED = { agent: { mode: "observe" }, refund: { start: "advisory" } };

/** A server with `policyText(policy)` in force. When the test ends, its ledger must verify and rebuild. */
export async function receiver(policy = OBSERVED, options = {}) {
  // Applied first too, since `start` holds only for a new action.
  const file = join(scratchFolder(), "rungs.yaml");
  writeFileSync(file, policyText(policy));
  const s = await site({ policy: file, ...options });
  await s.rungs.applyPolicy({ text: policyText(policy) });
  onTestFinished(() => expectSound(s.rungs));
  return {
    ...s,
    send: async (who, ...spans) => (await who("POST /v1/traces", traces(...spans))).body,
    log: async (who, ...records) => (await who("POST /v1/logs", logs(...records))).body,
    decisions: () => everything(s.rungs.listDecisions),
    standing: async () => (await s.rungs.listStandings({ agent: "support", action: "refund" })).items,
  };
}

export const rejected = (count, message, field = "rejectedSpans") => ({
  partialSuccess: { [field]: String(count), errorMessage: message },
});
