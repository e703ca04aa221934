import type { JsonObject } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import { messageFor } from "../../api/guard.js";
import { edited, type Frame, field, frameOf, INTERNAL_ERROR, statelessVersion, textField } from "./frames.js";
import { memberText, withMember } from "./json-text.js";
import type { ToolCall } from "./read-call.js";

const DECISION_KEY = "rungs/decision";

function summaryOf({ id, verdict, state, rule, reason, action, rung, run, expires_at }: Decision): JsonObject {
  return { id, verdict, state, rule, reason, action, rung, run, expires_at };
}

/** The one form that every client accepts from a tool with an output schema, and that no model takes for a success. */
export function errorResult({ id, frame }: ToolCall, text: string, decision?: Decision): Frame {
  const meta: JsonObject = decision ? { [DECISION_KEY]: summaryOf(decision) } : {};
  const stateless = statelessVersion(frame) !== undefined;
  // A client that asked for a task can read only a handle or an error.
  if (!stateless && field(frame.message, "params", "task")) {
    return frameOf({ id, error: { code: INTERNAL_ERROR, message: text, data: meta } });
  }
  const result = { content: [{ type: "text", text }], isError: true, ...(decision && { _meta: meta }) };
  return frameOf({ id, result: stateless ? { resultType: "complete", ...result } : result });
}

/** Tells the model of a reviewer's edit. `path` leads to the tool's result. Any other response passes as it came. */
export function withEditNotice(response: Frame, decision: Decision, path = ["result"]): Frame {
  if (!decision.review?.edited) return response;
  const text = messageFor(decision);
  const error = textField(response.message, "error", "message");
  if (error !== undefined) return edited(response, ["error", "message"], `${error} ${text}`);
  const content = field(response.message, ...path, "content");
  const blocks =
    Array.isArray(content) && content.length > 0 ? memberText(response.text, [...path, "content"]) : undefined;
  const notice = JSON.stringify({ type: "text", text });
  const noticed = withMember(
    response.text,
    [...path, "content"],
    `${blocks ? `${blocks.slice(0, -1)},` : "["}${notice}]`,
  );
  return edited({ ...response, text: noticed }, [...path, "_meta", DECISION_KEY], {
    ...summaryOf(decision),
    args: decision.args,
  });
}
