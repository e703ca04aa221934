import { createHash } from "node:crypto";
import { isJsonObject } from "../../api/json.js";

/** The same for values that differ only in the order of their fields. */
export function digestOf(value: unknown): string {
  const text = JSON.stringify(value, (_, each: unknown) =>
    isJsonObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
