import type { Decision } from "../../api/decisions.js";
import { messageOf } from "../../api/errors.js";
import { messageFor } from "../../api/guard.js";
import type { Reply } from "./tool-call.js";

export function succeededBefore(reply: Reply): reply is Decision {
  return !(reply instanceof Error) && reply.rule === "already_released" && reply.state === "succeeded";
}

/**
 * What the model is told of a call that does not run now. A step that is run again gets the result that it lost, or the
 * part of it that the tool means for the model.
 */
export function refusalOf(reply: Reply, forModel = (output: unknown): unknown => output): string {
  if (reply instanceof Error) return reply.message;
  if (!succeededBefore(reply)) return messageFor(reply);
  const edit = reply.review?.edited ? ` A reviewer had changed its arguments to ${JSON.stringify(reply.args)}.` : "";
  const output = JSON.stringify(forModel(reply.result?.output));
  return `${messageFor(reply)}${edit}${output === undefined ? "" : ` Its recorded result: ${output}`}`;
}

/** What the model is told beside a result, if a reviewer changed the call. */
export function editNoteOf(leave: Decision): string | undefined {
  return leave.review?.edited ? messageFor(leave) : undefined;
}

/** The tool's own error, unless it hides an edit from the model. */
export function withEditNote(leave: Decision, error: unknown): unknown {
  const note = editNoteOf({ ...leave, state: "failed" });
  return note ? new Error(`${note} ${messageOf(error)}`, { cause: error }) : error;
}
