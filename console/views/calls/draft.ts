import type { Json, JsonObject } from "../../../src/api/common.js";
import { isJsonObject } from "../../../src/api/json.js";
import { MASK } from "../../../src/api/mask.js";
import { showUnseen } from "../../../src/api/unseen.js";

const MAX_FIELDS = 30;
const LINES = { "\n": "\n" };

/** What someone has typed so far: some fields one by one, or all of the arguments as JSON. */
export type Draft = { fields: Map<string, string> } | { json: string };
export type Reading = { args: JsonObject } | { fault: string };

/** A text box would hide some characters and change others, so a string that has any is edited as JSON. */
function isPlainText(value: Json | undefined): value is string {
  return typeof value === "string" && showUnseen(value, LINES) === value;
}

export function asJson(value: Json): string {
  return showUnseen(JSON.stringify(value, null, 2), LINES);
}

export function typedAs(value: Json): string {
  return isPlainText(value) ? value : asJson(value);
}

export function firstDraft(args: JsonObject): Draft {
  const { length } = Object.keys(args);
  return length === 0 || length > MAX_FIELDS ? { json: asJson(args) } : { fields: new Map() };
}

export function readDraft(draft: Draft, original: JsonObject): Reading {
  if ("json" in draft) {
    const parsed = parse(draft.json);
    if ("fault" in parsed) return { fault: `The arguments ${parsed.fault}.` };
    return isJsonObject(parsed.value)
      ? { args: parsed.value }
      : { fault: "The arguments must be an object, between { and }." };
  }
  const args = { ...original };
  for (const [name, text] of draft.fields) {
    if (original[name] === MASK && text === "") continue;
    const parsed = isPlainText(original[name]) ? { value: text } : parse(text);
    if (typeof original[name] === "number" && !("value" in parsed && typeof parsed.value === "number"))
      return { fault: `${name} must be a number, such as 12.5, that can be kept exactly.` };
    if ("fault" in parsed) return { fault: `The contents of ${name} ${parsed.fault}.` };
    args[name] = parsed.value;
  }
  return { args };
}

function parse(text: string): { value: Json } | { fault: string } {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    return { fault: "are not valid JSON" };
  }
  // An id that is rounded names something else.
  const numbers =
    text
      .replaceAll(/\\./g, "")
      .replaceAll(/"[^"]*"/g, "")
      .match(/\d[\d.eE+-]*/g) ?? [];
  const lost = numbers.some(
    (each) => !Number.isFinite(Number(each)) || (/^\d+$/.test(each) && String(Number(each)) !== each),
  );
  return lost ? { fault: "have a number too long to keep exactly" } : { value };
}
