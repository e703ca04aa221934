import { createHash } from "node:crypto";
import { inKeyOrder } from "../../api/json.js";

/** The same for values that differ only in the order of their fields. */
export function digestOf(value: unknown): string {
  const text = JSON.stringify(value, inKeyOrder);
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
