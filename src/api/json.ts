import type { Json, JsonObject } from "./common.js";
import { RungsError } from "./errors.js";

export const MAX_JSON_BYTES = 1024 * 1024;
const MAX_JSON_DEPTH = 64;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Why a string cannot be stored alike in every database and hashed alike by every verifier, if it cannot. */
export function textFault(text: string): string | null {
  if (text.includes("\0")) return "contains a NUL character";
  return text.isWellFormed() ? null : "contains a lone surrogate, so it is not valid Unicode";
}

/** Why a string cannot name a tool, a run or the like, if it cannot. */
export function nameFault(name: string): string | null {
  if (name === "") return "must not be empty";
  if (name.length > 256) return "must be at most 256 characters";
  // Names become parts of keys, which control characters separate.
  if (!name.isWellFormed() || /\p{Cc}/u.test(name)) return "must have no control character or lone surrogate";
  // Four names can make one key, and PostgreSQL indexes none over 2,704 bytes.
  return name.length > 200 && new TextEncoder().encode(name).length > 600 ? "must be at most 600 bytes as UTF-8" : null;
}

/**
 * A private copy of a caller's value, refused unless it is plain JSON within the limits. Everything downstream uses
 * the copy, so nothing that the caller changes afterwards can differ from what was judged.
 */
export function snapshot(value: unknown, name: string): Json {
  const path: (string | number)[] = [];
  // A lower bound on the text's size, which ends the walk early on a huge value or one that shares its parts.
  let size = 0;
  const tooLarge = (): RungsError =>
    new RungsError("too_large", `${name} is over the limit of 1 MiB as JSON. Pass a reference to large data instead.`);
  const refuse = (fault: string): never => {
    const where = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step.slice(0, 40)}`)).join("");
    throw new RungsError("invalid_input", `${name}${where.toWellFormed()} ${fault}.`);
  };
  const copyText = (text: string): string => {
    size += text.length;
    if (size > MAX_JSON_BYTES) throw tooLarge();
    const fault = textFault(text);
    return fault === null ? text : refuse(fault);
  };
  const copyAt = (step: string | number, child: unknown): Json => {
    path.push(step);
    const copied = copy(child);
    path.pop();
    return copied;
  };
  const copy = (node: unknown): Json => {
    if (++size > MAX_JSON_BYTES) throw tooLarge();
    if (node === null || typeof node === "boolean") return node;
    if (typeof node === "string") return copyText(node);
    if (typeof node === "number") return Number.isFinite(node) ? node + 0 : refuse(`is ${node}, not a finite number`);
    if (typeof node !== "object") return refuse(`is of type ${typeof node}, which JSON cannot hold`);
    if (path.length >= MAX_JSON_DEPTH) {
      throw new RungsError("too_large", `${name} is circular, or nested deeper than ${MAX_JSON_DEPTH} levels.`);
    }
    if (Array.isArray(node)) return Array.from(node, (item, index) => copyAt(index, item));
    const prototype: unknown = Object.getPrototypeOf(node);
    if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
      return refuse(`is a ${node.constructor?.name || "class instance"}, not plain JSON. Convert it first`);
    }
    const object: JsonObject = {};
    for (const [key, child] of Object.entries(node)) {
      if (key === "__proto__") refuse('has a key named "__proto__"');
      if (child !== undefined) object[copyText(key)] = copyAt(key, child);
    }
    return object;
  };

  const copied = copy(value);
  // No character or value takes more than 25 bytes as JSON, so a small value needs no exact measure.
  if (size * 25 > MAX_JSON_BYTES && new TextEncoder().encode(JSON.stringify(copied)).length > MAX_JSON_BYTES)
    throw tooLarge();
  return copied;
}

export function snapshotObject(value: unknown, name: string): JsonObject {
  const copied = snapshot(value, name);
  if (!isJsonObject(copied)) throw new RungsError("invalid_input", `${name} must be an object with named fields.`);
  return copied;
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A replacer that makes equal values equal as text, where the ledger's canonical JSON would be a dependency too many. */
export function inKeyOrder(_: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
