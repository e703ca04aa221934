/** The part of an id that orders it. Every id made at or after `time` sorts at or after this. */
export function idFloor(prefix: string, time: number): string {
  return `${prefix}_${Math.max(0, time).toString(32).padStart(9, "0")}`;
}

/** Ids sort in the order of the ledger: by time, then by `tick`, their turn within the millisecond. */
export function makeId(prefix: string, time: number, tick: number, random: string): string {
  return `${idFloor(prefix, time)}${tick.toString(32).padStart(5, "0")}${random}`;
}
