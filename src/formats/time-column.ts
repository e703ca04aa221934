import { quoted } from "../policy/wording.js";
import { fault, refusal } from "./faults.js";
import { ambiguity, distinct, type Readings, readTime } from "./time.js";

const ORDERS = [0, 1, 2] as const;
type Order = (typeof ORDERS)[number];

interface Doubt {
  text: string;
  line: number;
  readings: Readings;
}

/**
 * The times of a file's rows. Whether 04/03/2026 is in March or in April may be proved only by a later row, such as
 * one dated 25/03/2026, so the times are known only once the file has been read.
 */
export class TimeColumn {
  private times: number[] = [];
  /** The orders of day, month and year that every row so far allows, and the line that last ruled one out. */
  private orders: readonly Order[] = ORDERS;
  private provedAt = 0;
  /** Four numbers for each row that still has several readings: its index, then its `Readings`. */
  private readonly undecided: number[] = [];
  /** For each pair of orders, the first row on which they differ. */
  private readonly doubts = new Map<number, Doubt>();

  constructor(private readonly file: string) {}

  add(text: string, line: number): void {
    const time = readTime(text);
    this.times.push(typeof time === "number" ? time : this.narrow(time, text, line));
  }

  /** Milliseconds since 1970, in the order added, of the rows that have not been taken. */
  finish(): number[] {
    const doubt = this.openDoubt();
    if (doubt === undefined) return this.takeSettled();
    const { problems } = ambiguity(doubt.text, this.possible(doubt.readings));
    throw refusal(problems.map((problem) => ({ ...problem, file: this.file, line: doubt.line })));
  }

  /** Like `finish`, for a reader that cannot keep every row. Empty while a time is in doubt. */
  takeSettled(): number[] {
    if (this.openDoubt() !== undefined) return [];
    const { undecided, times } = this;
    const [order = 0] = this.orders;
    for (let at = 0; at < undecided.length; at += 4)
      times[undecided[at] as number] = undecided[at + 1 + order] as number;
    undecided.length = 0;
    this.times = [];
    return times;
  }

  private openDoubt(): Doubt | undefined {
    for (const doubt of this.doubts.values()) if (this.possible(doubt.readings).length > 1) return doubt;
    return undefined;
  }

  private possible(readings: Readings): number[] {
    return distinct(this.orders.map((order) => readings[order]));
  }

  private narrow(readings: Readings, text: string, line: number): number {
    const orders = this.orders.filter((order) => !Number.isNaN(readings[order]));
    const [first] = orders;
    if (first === undefined) {
      throw fault(
        `${quoted(text)} has its day and month in another order than line ${this.provedAt}`,
        "Write every date one way, best as 2026-03-04.",
      );
    }
    if (orders.length < this.orders.length) this.provedAt = line;
    this.orders = orders;
    if (orders.length > 1) this.undecided.push(this.times.length, ...readings);
    for (const a of orders) {
      for (const b of orders) {
        const pair = a * ORDERS.length + b;
        if (readings[a] !== readings[b] && !this.doubts.has(pair)) this.doubts.set(pair, { text, line, readings });
      }
    }
    return readings[first];
  }
}
