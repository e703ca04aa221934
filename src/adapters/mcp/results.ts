import type { Json } from "../../api/common.js";
import type { Decision, ResultInput } from "../../api/decisions.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { storableText } from "../../api/guard.js";
import type { Agent } from "../../api/rungs.js";
import { field, parseFrame, textField } from "./frames.js";
import type { Log } from "./upstream.js";

/** `answer` has the `result` or the `error` of a tool call. */
export function resultOf(answer: Json | undefined): ResultInput {
  const result = field(answer, "result");
  if (result === undefined) {
    return { status: "failed", output: storableText(`Error: ${textField(answer, "error", "message") ?? "no result"}`) };
  }
  return { status: field(result, "isError") === true ? "failed" : "succeeded", output: outputOf(result) };
}

/** One copy, with fields wherever the tool gave any, since `redact` goes by field name. */
function outputOf(result: Json): Json {
  const structured = field(result, "structuredContent");
  if (structured !== undefined && structured !== null) return structured;
  const content = field(result, "content");
  const text = (Array.isArray(content) ? content : [])
    .map((block) => textField(block, "text") ?? `[${textField(block, "type")}]`)
    .join("\n");
  return (
    (/^\s*[[{]/.test(text) ? field(parseFrame(`{"value":${text}}`)?.message, "value") : undefined) ?? storableText(text)
  );
}

/** Never throws: the tool has run, and its client is owed the answer. A result that is lost turns unknown in time. */
export async function record(agent: Agent, decision: Decision, result: ResultInput, log: Log): Promise<Decision> {
  try {
    return await agent.reportResult(decision.id, result).catch((error: unknown) => {
      if (!(error instanceof RungsError && (error.code === "too_large" || error.code === "invalid_input"))) throw error;
      return agent.reportResult(decision.id, { ...result, output: storableText(`[not stored: ${error.message}]`) });
    });
  } catch (error) {
    log(`The result of ${decision.id} was not recorded. ${messageOf(error)}`);
    return decision;
  }
}
