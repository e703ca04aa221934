import type { JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { type Frame, field, type Id, INVALID_PARAMS, ProtocolFault } from "./frames.js";
import { inexactNumber, memberText } from "./json-text.js";

export interface ToolCall {
  id: Id;
  frame: Frame;
  tool: string;
  args: JsonObject;
  run: string | undefined;
  key: string | undefined;
  /** Present on every round of a call but its first. */
  state: string | undefined;
}

export function readCall(id: Id, frame: Frame): ToolCall {
  const refuse = (fault: string): never => {
    throw new ProtocolFault(INVALID_PARAMS, `The tool did NOT run: ${fault}.`, id);
  };
  const text = (...path: string[]): string | undefined => {
    const value = field(frame.message, "params", ...path) ?? undefined;
    return value === undefined || typeof value === "string" ? value : refuse(`${path.at(-1)} must be a string`);
  };
  const tool = text("name") ?? refuse("the call names no tool");
  const args = field(frame.message, "params", "arguments") ?? {};
  if (!isJsonObject(args)) return refuse("arguments must be an object");
  const number = inexactNumber(memberText(frame.text, ["params", "arguments"]) ?? "");
  if (number !== null) refuse(`the number ${number.slice(0, 40)} cannot be checked exactly. Send it as a string`);
  return {
    id,
    frame,
    tool,
    args,
    run: text("_meta", "rungs/run"),
    key: text("_meta", "rungs/key"),
    state: text("requestState"),
  };
}
