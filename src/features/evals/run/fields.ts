import type { Json, JsonObject } from "../../../api/common.js";
import { isJsonObject } from "../../../api/json.js";

/** The value at a dotted path, in which a number picks from a list. Null where there is none. */
export function fieldAt(item: JsonObject, path: string): Json {
  if (Object.hasOwn(item, path)) return item[path] ?? null;
  let node: Json = item;
  for (const step of path.split(".")) {
    if (Array.isArray(node)) node = /^\d+$/.test(step) ? (node[Number(step)] ?? null) : null;
    else node = isJsonObject(node) && Object.hasOwn(node, step) ? (node[step] ?? null) : null;
  }
  return node;
}

export function textsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
