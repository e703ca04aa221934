/** The least integer from `low` up for which `holds` is true. `holds` must stay true from there on. */
export function leastInteger(low: number, holds: (value: number) => boolean): number {
  let failing = low - 1;
  let passing = low;
  for (let step = 1; !holds(passing); step *= 2) {
    failing = passing;
    passing += step;
  }
  while (passing - failing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    if (holds(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}

/** Where a rising function crosses zero. It is never called at `low` or `high` themselves. */
export function rootOf(rising: (value: number) => number, low: number, high: number): number {
  let [below, above] = [low, high];
  for (let step = 0; step < 44; step++) {
    const middle = (below + above) / 2;
    if (rising(middle) < 0) below = middle;
    else above = middle;
  }
  return (below + above) / 2;
}
