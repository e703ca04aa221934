import type { Json, JsonObject } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { isJsonObject } from "../../../api/json.js";
import type { HookEvent, Host, Launch, Moment, ToolCall } from "./host.js";

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

function required(payload: JsonObject, field: string): string {
  const text = textOf(payload[field]);
  if (text === undefined) throw new RungsError("invalid_input", `The hook's input has no ${field}.`);
  return text;
}

export function kindOf({ events, title }: Host, payload: JsonObject): HookEvent["kind"] {
  const event = required(payload, "hook_event_name");
  const kind = Object.hasOwn(events, event) && events[event];
  if (kind) return kind;
  const known = Object.keys(events).join(", ");
  throw new RungsError(
    "invalid_input",
    `The hook does not know ${event.slice(0, 60)}. From ${title} it takes ${known}.`,
  );
}

export function momentOf(payload: JsonObject, turn?: Json): Moment {
  return {
    session: required(payload, "session_id"),
    cwd: textOf(payload.cwd) ?? process.cwd(),
    turn: textOf(turn),
    subagent: textOf(payload.agent_id),
  };
}

export function callOf(payload: JsonObject): ToolCall {
  const tool = required(payload, "tool_name");
  const input = payload.tool_input;
  if (!isJsonObject(input)) throw new RungsError("invalid_input", "The hook's tool_input is not an object.");
  return { tool, input, id: textOf(payload.tool_use_id) };
}

/** With a further `__`, the name could as well be that of another server's tool. */
export function serverInName(payload: JsonObject): string | undefined {
  const [prefix, server, ...tool] = textOf(payload.tool_name)?.split("__") ?? [];
  return prefix === "mcp" && tool.length === 1 && !tool[0]?.startsWith("_") ? server : undefined;
}

export function launchOf(entry: Json | undefined): Launch | undefined {
  const { command, args = [], env, cwd, url, type = "stdio" } = objectOf(entry);
  if (typeof command !== "string" || !Array.isArray(args) || url || type !== "stdio") return undefined;
  const variables = Object.entries(objectOf(env)).map(([name, value]) => [name, String(value)]);
  return { command, args: args.map(String), env: Object.fromEntries(variables), cwd: textOf(cwd) };
}
