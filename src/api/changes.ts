import type { Json } from "./common.js";
import { isJsonObject } from "./json.js";

/** `from` is absent for a field that was added, and `to` for one that was removed. */
export interface FieldChange {
  field: string;
  from?: Json;
  to?: Json;
}

/** The innermost fields that differ, by dotted path. A list counts as one value, and the order of keys does not count. */
export function changesBetween(from: Json | undefined, to: Json | undefined, field = ""): FieldChange[] {
  if (isJsonObject(from) && isJsonObject(to)) {
    const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
    return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) =>
      changesBetween(before.get(name), after.get(name), field ? `${field}.${name}` : name),
    );
  }
  const sameList =
    Array.isArray(from) &&
    Array.isArray(to) &&
    from.length === to.length &&
    from.every((item, index) => changesBetween(item, to[index]).length === 0);
  return from === to || sameList
    ? []
    : [{ field, ...(from !== undefined && { from }), ...(to !== undefined && { to }) }];
}
