/** Where one picked unit stands. One character each, so that a long record stays small. These are stored. */
export const MARK = {
  unjudged: ".",
  /** Good, but its run is under way or `settle` has not passed. */
  settling: "s",
  good: "g",
  bad: "b",
  /** Bad by a failed check or `failed_if`, with nobody's judgment yet. */
  badByRule: "r",
  /** Stood in for a missed call that was not owed after all. It is read as if it had never been. */
  withdrawn: "w",
} as const;
export type Mark = (typeof MARK)[keyof typeof MARK];

/** The picked units of one stint, by position in decision order. */
export type Marks = (position: number) => Mark;

/** Positions `from` up to, not including, `to`. */
export interface Range {
  from: number;
  to: number;
}

export function widened(range: Range | null, position: number): Range {
  return { from: Math.min(range?.from ?? position, position), to: Math.max(range?.to ?? 0, position + 1) };
}

export function isBad(mark: Mark): boolean {
  return mark === MARK.bad || mark === MARK.badByRule;
}

export function isGood(mark: Mark): boolean {
  return mark === MARK.good || mark === MARK.settling;
}

/** Whether someone, not a rule, has judged the unit. */
export function isJudged(mark: Mark): boolean {
  return mark === MARK.bad || isGood(mark);
}

export function countMarks(marks: Marks, from: number, to: number, counts: (mark: Mark) => boolean): number {
  let count = 0;
  for (let position = from; position < to; position++) if (counts(marks(position))) count++;
  return count;
}
