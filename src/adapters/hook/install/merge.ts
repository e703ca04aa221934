import type { Json, JsonObject } from "../../../api/common.js";
import { isJsonObject } from "../../../api/json.js";
import type { Host } from "../hosts/host.js";
import { objectOf } from "../hosts/payload.js";
import { MARK } from "./command.js";

function isOurs(handler: Json): boolean {
  return String(objectOf(handler).command).endsWith(MARK);
}

function handlersOf(group: Json): Json[] {
  const { hooks } = objectOf(group);
  return Array.isArray(hooks) ? hooks : [];
}

function groupsWithout(groups: Json[]): Json[] {
  return groups.flatMap((group) => {
    if (!handlersOf(group).some(isOurs)) return [group];
    const others = handlersOf(group).filter((handler) => !isOurs(handler));
    return others.length > 0 ? [{ ...objectOf(group), hooks: others }] : [];
  });
}

/** Takes out the installer's handlers, and whatever held nothing else. */
export function withoutHook(settings: JsonObject): JsonObject {
  const { hooks, ...rest } = settings;
  if (!isJsonObject(hooks) || Object.keys(hooks).length === 0) return settings;
  const kept = Object.entries(hooks).flatMap(([event, groups]): [string, Json][] => {
    if (!Array.isArray(groups) || groups.length === 0) return [[event, groups]];
    const others = groupsWithout(groups);
    return others.length > 0 ? [[event, others]] : [];
  });
  return kept.length > 0 ? { ...settings, hooks: Object.fromEntries(kept) } : rest;
}

/** `seconds` is the host's time-out, which must come after the hook's own. */
export function withHook(settings: JsonObject, host: Host, line: string, seconds: number): JsonObject {
  const hooks = { ...objectOf(settings.hooks) };
  for (const event of host.installs) {
    const guardsTool = host.events[event] === "before";
    // Hosts run the tool after any other exit code, such as that of a missing or killed Node.
    const command = `${line}${guardsTool ? " || exit 2" : ""}${MARK}`;
    const ours = { hooks: [{ type: "command", command, ...host.handler(seconds, guardsTool) }] };
    const groups = Array.isArray(hooks[event]) ? hooks[event] : [];
    const there = groups.some((group) => JSON.stringify(group) === JSON.stringify(ours));
    hooks[event] = there ? groups : [...groupsWithout(groups), ours];
  }
  return { ...settings, hooks };
}
