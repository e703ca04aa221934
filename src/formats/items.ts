import type { JsonObject } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { nameFault, snapshotObject } from "../api/json.js";
import { number, quoted } from "../policy/wording.js";
import { fault, RowFaults, refusal } from "./faults.js";
import { A_LIST, parseLine } from "./json-lines.js";
import { isFence, type ReadOptions, readLines } from "./lines.js";

export const MAX_ITEMS = 1_000_000;
const LIST_BATCH = 100;

export interface PlacedItem {
  item: JsonObject;
  /** Its field `id`, as text. */
  id: string | null;
  /** Such as "line 3". */
  place: string;
}

/** Streams a JSON Lines file of a pipeline's outputs, in batches. An empty file has none. */
export async function* readItems(file: string, options: ReadOptions = {}): AsyncGenerator<PlacedItem[]> {
  const faults = new RowFaults(file);
  const admit = admission("line");
  let [line, count] = [0, 0];
  for await (const lines of readLines(file, options)) {
    const batch: PlacedItem[] = [];
    for (const raw of lines) {
      line++;
      const text = raw.trim();
      if (text === "" || isFence(text)) continue;
      if (++count > MAX_ITEMS) throw refusal([{ file, line, ...TOO_MANY }]);
      if (count === 1 && /^\[\s*(\{|\]|$)/.test(text)) throw refusal([{ file, line, ...A_LIST }]);
      try {
        batch.push(admit(parseLine(text), line));
      } catch (error) {
        faults.add(error, line);
      }
    }
    faults.throwIfAny();
    yield batch;
  }
}

/** Holds items that are already in memory to the same rules. */
export function* listItems(items: readonly unknown[]): Generator<PlacedItem[]> {
  if (items.length > MAX_ITEMS) throw refusal([TOO_MANY]);
  const admit = admission("item");
  for (let first = 0; first < items.length; first += LIST_BATCH) {
    yield Array.from(items.slice(first, first + LIST_BATCH), (item, offset) => {
      try {
        return admit(item, first + offset + 1);
      } catch (error) {
        if (!(error instanceof RungsError)) throw error;
        throw new RungsError(error.code, `Item ${first + offset + 1}: ${error.message}`);
      }
    });
  }
}

const TOO_MANY = { message: `There are more than ${number(MAX_ITEMS)} items`, fix: "Split them into several cycles." };

function admission(unit: string): (value: unknown, position: number) => PlacedItem {
  const firstOf = new Map<string, number>();
  return (value, position) => {
    const item = storable(value);
    const id = idOf(item);
    if (id !== null) {
      const first = firstOf.get(id);
      if (first !== undefined)
        throw fault(`The id ${quoted(id)} is also that of ${unit} ${first}`, "Give each item an id of its own.");
      firstOf.set(id, position);
    }
    return { item, id, place: `${unit} ${position}` };
  };
}

function storable(value: unknown): JsonObject {
  try {
    return snapshotObject(value, "item");
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    throw refusal([{ message: `The ${error.message.replace(/\.$/, "")}` }], error);
  }
}

function idOf({ id }: JsonObject): string | null {
  if (id === undefined || id === null) return null;
  if (typeof id !== "string" && typeof id !== "number")
    throw fault("The id is neither text nor a number", "Change it, or rename the field.");
  // Two long ids could round to the same number, and so be taken for one.
  if (typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER)
    throw fault("The id is too large a number to be read exactly", "Put it in quotes.");
  const unfit = nameFault(String(id));
  if (unfit !== null) throw fault(`The id ${unfit}`, "Change it, or leave it out.");
  return String(id);
}
