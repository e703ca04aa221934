/** What is remembered of one person's latest answers, oldest first. */
export interface Habit {
  times: number[];
  /** Whether each was a quick approval. */
  quick: boolean[];
}

export const NO_HABIT: Habit = { times: [], quick: [] };

/** A person approves by reflex once `quick` of their last `of` answers were quick approvals. */
const REFLEX = { quick: 18, of: 20 };

/** Pace is taken over this many gaps, so that answering a few calls that were read together is not held against anyone. */
const GAPS = 4;

/** A hold's age says nothing of a person who clears a backlog, so the pace of their answers counts too. */
export function isQuick({ times }: Habit, review_ms: number, now: number, min_review_ms: number): boolean {
  const pace = (now - (times.at(-GAPS) ?? -Infinity)) / GAPS;
  return Math.min(review_ms, pace) < min_review_ms;
}

export function withAnswer(habit: Habit, time: number, quick: boolean): Habit {
  return { times: [...habit.times, time].slice(-GAPS), quick: [...habit.quick, quick].slice(-REFLEX.of) };
}

/** The figures that show reflex, or null. */
export function reflexOf(habit: Habit): { count: number; of: number } | null {
  const count = habit.quick.filter(Boolean).length;
  return count >= REFLEX.quick ? { count, of: habit.quick.length } : null;
}

/** How long an answer took. A client may say that the question was in view for less than its age, and never for more. */
export function reviewMs(age_ms: number, in_view_seconds = Infinity): number {
  return Math.round(Math.min(age_ms, in_view_seconds * 1000));
}
