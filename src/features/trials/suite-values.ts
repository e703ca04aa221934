import type { Json, JsonObject } from "../../api/common.js";
import { messageOf } from "../../api/errors.js";
import { isJsonObject, snapshot } from "../../api/json.js";
import type { Problems } from "../../policy/problems.js";
import type { Fields } from "../../policy/schema-values.js";
import type { Section } from "../../policy/section.js";
import { alternatives } from "../../policy/wording.js";
import type { Node } from "../../policy/yaml-tree.js";

/** Null if it is faulty, which is then reported. */
export function readJson(node: Node, name: string, problems: Problems): Json {
  try {
    return snapshot(plain(node), name);
  } catch (error) {
    problems.add(node.offset, { message: messageOf(error).replace(/\.$/, "") });
    return null;
  }
}

function plain(node: Node): unknown {
  if (node.kind === "list") return node.items.map(plain);
  if (node.kind !== "map") return node.kind === "scalar" ? node.value : null;
  return Object.fromEntries([...node.entries].map(([key, entry]) => [key, plain(entry.node)]));
}

export function readObject<Shape extends Fields>(section: Section<Shape>, key: keyof Shape & string): JsonObject {
  const node = section.entry(key)?.node;
  const value = node ? readJson(node, key, section.problems) : null;
  if (isJsonObject(value)) return value;
  if (value !== null) {
    section.report(key, { message: `${key} must be keys and values`, fix: `Write it like ${key}: { orders: [] }.` });
  }
  return {};
}

/** The one of several keys that a section must have. */
export function readChoice<Shape extends Fields, Key extends keyof Shape & string>(
  section: Section<Shape>,
  keys: readonly Key[],
  fixForTwo: string,
): Key | undefined {
  const [chosen, rival] = keys.filter((key) => section.has(key));
  if (rival) section.report(rival, { message: `Both ${chosen} and ${rival} are in ${section.title}`, fix: fixForTwo });
  if (keys.every((key) => section.lacks(key))) {
    section.problems.add(section.offset, {
      message: `Missing ${alternatives(keys)} in ${section.title}`,
      fix: "Add one of them.",
    });
  }
  return chosen;
}
