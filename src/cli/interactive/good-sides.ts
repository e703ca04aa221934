/** The four answers to "which sides of this pair are right?". */
export const GOOD_SIDES = {
  a: { a: true, b: false },
  b: { a: false, b: true },
  both: { a: true, b: true },
  neither: { a: false, b: false },
};

export type GoodSides = keyof typeof GOOD_SIDES;
