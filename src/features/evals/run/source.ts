import { hash } from "node:crypto";
import { stat } from "node:fs/promises";
import type { JsonObject } from "../../../api/common.js";
import type { EvalOperations } from "../../../api/evals.js";
import { pagesOf } from "../../../api/pages.js";
import { refusal } from "../../../formats/faults.js";
import { listItems, type PlacedItem, readItems } from "../../../formats/items.js";
import { readLines } from "../../../formats/lines.js";
import { canonical } from "../../../ledger/json.js";

const CALLS_A_PAGE = 200;

/** One thing to score. */
export interface Entry {
  /** What people see. */
  name: string;
  /** What it is ranked by: its own id, or else its position. */
  key: string;
  /** Null once erased, or for an output that was not reported. */
  item: JsonObject | null;
  /** Present for a call in the ledger. */
  call?: { awaiting: boolean; scores: Record<string, number> };
}

/** Gives the same entries each time that it is called. */
export type Source = () => AsyncIterable<Entry[]>;

export async function fileSource(file: string): Promise<Source> {
  const found = file === "-" ? null : await stat(file).catch(() => undefined);
  // The reader has the words for a path that cannot be read.
  if (found === undefined || found?.isDirectory()) await readLines(file).next();
  if (!found?.isFile())
    throw refusal([
      { file, message: "Items are read more than once, so they cannot be piped", fix: "Save them to a file." },
    ]);
  return () => entriesOf(readItems(file));
}

export function listSource(items: readonly unknown[]): Source {
  return () => entriesOf(listItems(items));
}

export function ledgerSource(rungs: Pick<EvalOperations, "listEvalCalls">, cycle: string): Source {
  return async function* () {
    for await (const calls of pagesOf((after) => rungs.listEvalCalls(cycle, { after, limit: CALLS_A_PAGE })))
      yield calls.map(({ decision, item, ...call }) => ({ name: decision, key: decision, item, call }));
  };
}

async function* entriesOf(batches: AsyncIterable<PlacedItem[]> | Iterable<PlacedItem[]>): AsyncGenerator<Entry[]> {
  let position = 0;
  for await (const batch of batches) {
    // No id has a control character, so a position is never taken for one.
    yield batch.map(({ item, id, place }) => ({ name: id ?? place, key: id ?? `\n${position++}`, item }));
  }
}

/** The same for the same items, whatever their layout and, if they have ids, their order. */
export class ItemsDigest {
  private readonly parts: string[] = [];

  get count(): number {
    return this.parts.length;
  }

  /** A call is known by its id alone: erasing it must not make the cycle another one. */
  add({ key, item, call }: Entry): void {
    this.parts.push(hash("sha256", call ? key : `${key}\0${canonical(item)}`, "binary"));
  }

  value(): string {
    return hash("sha256", Buffer.from(this.parts.sort().join(""), "binary"));
  }
}
