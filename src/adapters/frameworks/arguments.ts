import { isDeepStrictEqual } from "node:util";

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [null, Object.prototype].includes(Object.getPrototypeOf(value));
}

/** A schema may coerce text to a date or a URL. Any other class is left for the gate to refuse. */
function shown(value: unknown): unknown {
  if (value instanceof Date || value instanceof URL) return value.toJSON();
  if (Array.isArray(value)) return value.map(shown);
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, shown(field)]));
}

/** What the gate and the reviewer see of a tool's parsed input. */
export function argumentsOf(input: unknown): object {
  return shown(isPlain(input) ? input : { input }) as object;
}

function revived(edit: unknown, before: unknown): unknown {
  if (isDeepStrictEqual(edit, shown(before))) return before;
  if (typeof edit === "string" && before instanceof Date) return new Date(edit);
  if (typeof edit === "string" && before instanceof URL) return new URL(edit);
  if (Array.isArray(edit) && Array.isArray(before))
    return edit.map((item, at) => revived(item, before[at] ?? before[0]));
  if (!isPlain(edit) || !isPlain(before)) return edit;
  return Object.fromEntries(Object.entries(edit).map(([name, field]) => [name, revived(field, before[name])]));
}

/** The input for the arguments released. They are not parsed again, which would apply a transform twice. */
export function inputOf(released: object, input: unknown): unknown {
  return isPlain(input) ? revived(released, input) : revived(Reflect.get(released, "input"), input);
}
