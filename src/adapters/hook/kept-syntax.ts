import { parse as parseAfresh } from "@bufbuild/cel";
import { notes } from "./notes.js";

type Parsed = Pick<ReturnType<typeof parseAfresh>, "expr">;

/**
 * Stands in for CEL's parser in the hook's bundle (see scripts/build.js). Parsing a policy's conditions in every
 * process would take longer than deciding the call, so their trees are kept with the code cache.
 */
export function parse(source: string): Parsed {
  const kept = notes.get(source);
  if (kept !== undefined) return { expr: JSON.parse(kept, revive) };
  const { expr } = parseAfresh(source);
  notes.set(source, JSON.stringify(expr, spell));
  return { expr };
}

function spell(_: string, value: unknown): unknown {
  if (typeof value === "bigint") return { $integer: String(value) };
  if (typeof value === "number") return { $double: Object.is(value, -0) ? "-0" : String(value) };
  return value instanceof Uint8Array ? { $bytes: [...value].join() } : value;
}

function revive(_: string, value: { $integer?: string; $double?: string; $bytes?: string } | null): unknown {
  if (value?.$integer !== undefined) return BigInt(value.$integer);
  if (value?.$double !== undefined) return Number(value.$double);
  return value?.$bytes === undefined ? value : Uint8Array.from(value.$bytes.match(/\d+/g) ?? [], Number);
}
