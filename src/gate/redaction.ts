import type { Json, JsonObject } from "../api/common.js";
import { isJsonObject } from "../api/json.js";
import { MASK } from "../api/mask.js";

/** Masks the fields that a policy names. */
export class Redaction {
  readonly #fields: readonly string[];
  hidAnything = false;

  constructor(fields: readonly string[]) {
    this.#fields = fields;
  }

  maskObject(object: JsonObject, path = ""): JsonObject {
    if (this.#fields.length === 0) return object;
    const entries = Object.entries(object).map(([name, value]): [string, Json] => {
      if (!this.#fields.includes(name) && !this.#fields.includes(path + name)) {
        return [name, this.mask(value, `${path}${name}.`)];
      }
      this.hidAnything = true;
      return [name, MASK];
    });
    return Object.fromEntries(entries);
  }

  /** A path passes through lists, so `cards.number` masks the number of every card. */
  mask(value: Json, path = ""): Json {
    if (Array.isArray(value)) return value.map((item) => this.mask(item, path));
    return isJsonObject(value) ? this.maskObject(value, path) : value;
  }
}

/** Puts the real values back wherever a reviewer's edit left a mask. Null if a mask has no value to go back to. */
export function unmask(edit: Json, real: Json | undefined): { value: Json } | null {
  if (edit === MASK) return real === undefined ? null : { value: real };
  if (typeof edit === "string" && edit.includes(MASK) && edit !== real) return null;
  if (typeof edit !== "object" || edit === null) return { value: edit };
  // Once a list has grown or shrunk, its positions no longer say which secret belongs to which item.
  const aligned = Array.isArray(edit) ? Array.isArray(real) && real.length === edit.length : isJsonObject(real);
  const originals = new Map<string, Json>(aligned ? Object.entries(real ?? {}) : []);
  const entries: [string, Json][] = [];
  for (const [name, child] of Object.entries(edit)) {
    const restored = unmask(child, originals.get(name));
    if (!restored) return null;
    entries.push([name, restored.value]);
  }
  return { value: Array.isArray(edit) ? entries.map(([, value]) => value) : Object.fromEntries(entries) };
}

/** JSON that was cut short cannot be searched for fields, so none of it is kept. */
export function maskedJson(text: string, fields: string[]): string {
  if (!/^\s*[{[]/.test(text)) return text;
  try {
    const redaction = new Redaction(fields);
    const value = redaction.mask(JSON.parse(text));
    return redaction.hidAnything ? JSON.stringify(value) : text;
  } catch {
    return MASK;
  }
}
