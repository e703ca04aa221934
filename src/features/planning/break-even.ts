/** The success above which an attempt and its verification cost less than they save. Above 1, they never do. */
export function verifiedBreakEven(attempt: number, verification: number, manual: number): number {
  return (attempt + verification) / manual;
}

/** The least success at which using results unchecked is worth as much as doing the task by hand. */
export function unverifiedBreakEven(attempt: number, manual: number, value: number, loss: number): number {
  return Math.max(0, 1 - (manual - attempt) / (value + loss));
}
