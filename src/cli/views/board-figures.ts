import type { Interval } from "../../stats/binomial.js";
import { type Text, toned } from "../terminal/text.js";

/** Only a flawless record reads 1.000. */
export function rate(value: number): string {
  return (value < 1 ? Math.min(value, 0.999) : value).toFixed(3);
}

export function interval({ low, high }: Interval): Text {
  return toned("dim", `[${rate(low)}, ${rate(high)}]`);
}
