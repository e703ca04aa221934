import type { Json, JsonObject } from "../../api/common.js";
import type { Decision, ResultInput } from "../../api/decisions.js";
import { messageOf } from "../../api/errors.js";
import { reportRun, storableText } from "../../api/guard.js";
import { isJsonObject } from "../../api/json.js";
import type { Agent } from "../../api/rungs.js";
import { field, textField } from "./frames.js";
import type { Log } from "./upstream.js";

/** `answer` has the `result` or the `error` of a tool call. Some servers write both, with null for the other. */
export function resultOf(answer: Json | undefined): ResultInput {
  const error = field(answer, "error") ?? null;
  if (error !== null) {
    return { status: "failed", output: storableText(`Error: ${textField(error, "message") ?? JSON.stringify(error)}`) };
  }
  const result = field(answer, "result");
  if (!isJsonObject(result)) return { status: "unknown", output: "The MCP server gave neither a result nor an error." };
  return { status: result.isError === true ? "failed" : "succeeded", output: outputOf(result) };
}

/** One copy, with fields wherever the tool gave any, since `redact` goes by field name. */
function outputOf({ structuredContent, content }: JsonObject): Json {
  if (structuredContent !== undefined && structuredContent !== null) return structuredContent;
  const blocks = (Array.isArray(content) ? content : []).map((block) =>
    parsedIfStructured(textField(block, "text") ?? `[${textField(block, "type")}]`),
  );
  if (blocks.every((block) => typeof block === "string")) return storableText(blocks.join("\n"));
  const stored = blocks.map((block) => (typeof block === "string" ? storableText(block) : block));
  return stored.length > 1 ? stored : (stored[0] ?? null);
}

function parsedIfStructured(text: string): Json {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Never throws: the tool has run, and its client is owed the answer. A result that is lost turns unknown in time. */
export async function record(agent: Agent, decision: Decision, result: ResultInput, log: Log): Promise<Decision> {
  try {
    return await reportRun(agent, decision.id, result.status, () => result.output);
  } catch (error) {
    log(`The result of ${decision.id} was not recorded. ${messageOf(error)}`);
    return decision;
  }
}
