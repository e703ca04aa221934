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

/** Where a rising function crosses zero, by the Illinois method. It is never called at `low` or `high` themselves. */
export function rootOf(rising: (value: number) => number, low: number, high: number): number {
  let [below, above] = [low, high];
  let [under, over] = [Number.NaN, Number.NaN];
  let guess = (low + high) / 2;
  for (let step = 0, last = 0; step < 200 && above - below > 1e-12 * (high - low); step++) {
    const value = rising(guess);
    if (Math.abs(value) < 1e-12) break;
    if (value < 0) [below, under, over] = [guess, value, last < 0 ? over / 2 : over];
    else [above, over, under] = [guess, value, last > 0 ? under / 2 : under];
    last = value;
    const crossing = below + ((above - below) * under) / (under - over);
    guess = crossing > below && crossing < above ? crossing : (below + above) / 2;
  }
  return guess;
}
