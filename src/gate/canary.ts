import type { Json, JsonObject } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { isJsonObject, snapshotObject } from "../api/json.js";
import { canonical } from "../ledger/json.js";
import { evaluateCondition, evaluateValue } from "../policy/conditions.js";
import type { CanaryFault } from "../policy/policy.js";

export interface PlainCall {
  tool: string;
  args: JsonObject;
  context: JsonObject;
}

/** What it takes to tell later whether an edit has mended a canary. */
export interface Flaw {
  /** The paths whose values were changed. */
  fields: string[];
  bad_if: string | null;
}

function valueAt(value: Json | undefined, [name, ...rest]: string[]): Json | undefined {
  if (name === undefined) return value;
  return value !== undefined && isJsonObject(value) && Object.hasOwn(value, name)
    ? valueAt(value[name], rest)
    : undefined;
}

function withValue(object: Json | undefined, [name, ...rest]: string[], value: Json): Json {
  if (name === undefined) return value;
  const parent = object !== undefined && isJsonObject(object) ? object : {};
  return { ...parent, [name]: withValue(valueAt(parent, [name]), rest, value) };
}

function differ(one: JsonObject, other: JsonObject, field: string): boolean {
  const text = (args: JsonObject): string => canonical([valueAt(args, field.split(".")) ?? null]);
  return text(one) !== text(other);
}

function isTrue(condition: string, call: PlainCall): boolean {
  const evaluated = evaluateCondition(condition, call);
  return evaluated.ok && evaluated.value;
}

/** Null unless the call comes out bad in a way that a reviewer can see once `mask` has been over it. */
export function spoil(
  call: PlainCall,
  { set, bad_if }: CanaryFault,
  mask: (args: JsonObject) => JsonObject,
): { args: JsonObject; flaw: Flaw } | null {
  let changed = call.args;
  for (const { field, value } of set) {
    const evaluated = evaluateValue(value, call);
    if (!evaluated.ok) return null;
    changed = withValue(changed, field.split("."), evaluated.value) as JsonObject;
  }
  if (!isStorable(changed)) return null;
  const args = mask(changed);
  const fields = set.map(({ field }) => field).filter((field) => differ(args, call.args, field));
  const isBad = fields.length > 0 && (bad_if === null || isTrue(bad_if, { ...call, args }));
  return isBad ? { args, flaw: { fields, bad_if } } : null;
}

export function isMended(canary: PlainCall, { fields, bad_if }: Flaw, edit: JsonObject): boolean {
  if (bad_if !== null) return !isTrue(bad_if, { ...canary, args: edit });
  return fields.every((field) => differ(canary.args, edit, field));
}

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const WORD_WITH_DIGIT = /[a-z]*\d[a-z\d]*/gi;
const [DIGITS, HEX, LETTERS] = ["0123456789", "0123456789abcdef", "abcdefghijklmnopqrstuvwxyz"];

/** Another name of the same shape. `draw` gives numbers in [0, 1). */
export function nameLike(name: string, draw: () => number): string {
  const pick = (from: string): string => from.charAt(Math.floor(draw() * from.length));
  const inCaseOf = (model: string, text: string): string => (model === model.toLowerCase() ? text : text.toUpperCase());
  // A UUID keeps its version and variant, and its first digits, which may be the date.
  if (UUID.test(name)) {
    const keeps = (at: number): boolean => at < 4 || at === 14 || at === 19;
    return name.replace(UUID, (id) =>
      inCaseOf(
        id,
        id.replace(/\w/g, (each, at) => (keeps(at) ? each : pick(HEX))),
      ),
    );
  }
  const last = [...name.matchAll(WORD_WITH_DIGIT)].at(-1);
  if (!last) return `${name.slice(0, 252).toWellFormed()}-${pick(DIGITS.slice(1))}${pick(DIGITS)}`;
  const [word] = last;
  const letters = /^[\da-f]+$/i.test(word) ? HEX.slice(10) : LETTERS;
  const redrawn = /^[a-z]*\d+$/i.test(word)
    ? word.replace(/\d{1,4}$/, (digits) =>
        digits.replace(/\d/g, (each, at) => pick(DIGITS.slice(Number(at === 0 && each !== "0")))),
      )
    : word.replace(/./g, (each) => (DIGITS.includes(each) ? pick(DIGITS) : inCaseOf(each, pick(letters))));
  return name.slice(0, last.index) + redrawn + name.slice(last.index + word.length);
}

/** A copy that gave its old run's name as a value would not match its new run. */
export function renamed<Value extends Json>(value: Value, from: string | null, to: string | null): Value {
  if (from === null || to === null) return value;
  return JSON.parse(JSON.stringify(value, (_, each) => (each === from ? to : each)));
}

/** A fault's expressions can build what no agent could have sent. */
function isStorable(args: JsonObject): boolean {
  try {
    snapshotObject(args, "args");
    return true;
  } catch (error) {
    if (error instanceof RungsError) return false;
    throw error;
  }
}
