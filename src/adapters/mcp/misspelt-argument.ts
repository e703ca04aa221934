import type { Json, JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { field } from "./frames.js";
import { lookalikeFault } from "./read-frame.js";

/** A policy that reads `amount` would not see an `Amount` that the tool takes for it. */
export function misspeltArgument(root: Json | undefined, args: JsonObject): string | null {
  const within = (schemas: (Json | undefined)[], values: Json[]): string | null => {
    const nested = values.filter((value) => typeof value === "object" && value !== null);
    const branches = nested.length === 0 ? [] : branchesOf(root, schemas);
    if (branches.length === 0) return null;
    const members = new Map<string, Json[]>();
    for (const [name, member] of nested.filter(isJsonObject).flatMap((value) => Object.entries(value))) {
      if (members.get(name)?.push(member) === undefined) members.set(name, [member]);
    }
    const properties = branches.map((branch) => branch.properties).filter(isJsonObject);
    const items = branches.map((branch) => branch.items);
    let fault = lookalikeFault([...members.keys()], properties.flatMap(Object.keys));
    for (const [name, inner] of members) {
      const described = properties.map((each) => field(each, name));
      fault ??= within(described, inner);
    }
    return fault ?? within(items, nested.filter((value) => Array.isArray(value)).flat());
  };
  return within([root], [args]);
}

/** The schemas, and all that they refer to or are composed of. Generated ones keep nested types under `$defs`. */
function branchesOf(root: Json | undefined, schemas: (Json | undefined)[]): JsonObject[] {
  // A set's loop also visits what is added during it, once, so a schema may refer to itself.
  const found = new Set(schemas.filter(isJsonObject));
  for (const { $ref, allOf, anyOf, oneOf } of found) {
    const [document, ...path] = typeof $ref === "string" ? $ref.split("/") : [];
    const parts = [document === "#" ? field(root, ...path) : undefined, allOf, anyOf, oneOf].flat();
    for (const part of parts) if (isJsonObject(part)) found.add(part);
  }
  return [...found];
}
