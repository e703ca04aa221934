import type { Json, JsonObject } from "../api/common.js";
import { Problems } from "./problems.js";
import { type Entry, type Node, readTree } from "./yaml-tree.js";

/** A map whose keys and values are the user's own. Empty if it is absent or faulty. */
export function readJsonObject(entry: Entry | undefined, problems: Problems): JsonObject {
  if (entry?.node.kind === "map") return jsonOf(entry.node, problems) as JsonObject;
  if (entry && entry.node.kind !== "broken")
    problems.add(entry.node.offset, {
      message: `Expected keys and values in ${entry.key}`,
      fix: "Write it like { a: 1 }.",
    });
  return {};
}

/** A whole YAML file as plain data, held to a policy's syntax and limits. Throws with each fault at its line. */
export function parseYamlValue(text: string, file: string): Json {
  const problems = new Problems(file);
  const value = jsonOf(readTree(text, problems), problems);
  problems.throwIfAny();
  return value;
}

function jsonOf(node: Node, problems: Problems): Json {
  if (node.kind === "broken") return null;
  if (node.kind === "list") return node.items.map((item) => jsonOf(item, problems));
  if (node.kind === "map")
    return Object.fromEntries([...node.entries].map(([key, entry]) => [key, jsonOf(entry.node, problems)]));
  if (typeof node.value !== "number" || Number.isFinite(node.value)) return node.value as Json;
  problems.add(node.offset, {
    message: `${node.text} is not a finite number`,
    fix: "Put it in quotes, if it is text.",
  });
  return null;
}
