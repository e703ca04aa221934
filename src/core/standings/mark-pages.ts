import { MARK, type Mark, type Marks } from "../../ladder/marks.js";
import { joinKey } from "../../ledger/events.js";
import type { RowReader, Rows } from "../../store/rows.js";
import { MARK_PAGES } from "./tables.js";

const PAGE_SIZE = 2048;

/** The first `count` marks of a stint, at one byte for each picked unit. */
export async function loadMarks(rows: RowReader, stint: number, count: number): Promise<Marks> {
  const keys = Array.from({ length: Math.ceil(count / PAGE_SIZE) }, (_, page) => joinKey(stint, page));
  const pages = await rows.getMany(MARK_PAGES, keys);
  return (position) => (pages[Math.floor(position / PAGE_SIZE)]?.marks[position % PAGE_SIZE] ?? MARK.unjudged) as Mark;
}

export async function storeMark(rows: Rows, stint: number, position: number, mark: Mark): Promise<void> {
  const key = joinKey(stint, Math.floor(position / PAGE_SIZE));
  const offset = position % PAGE_SIZE;
  const marks = ((await rows.get(MARK_PAGES, key))?.marks ?? "").padEnd(offset, MARK.unjudged);
  rows.put(MARK_PAGES, { key, marks: marks.slice(0, offset) + mark + marks.slice(offset + 1) });
}
