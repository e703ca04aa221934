import type { Text } from "../terminal/text.js";
import { shellWord } from "../terminal/words.js";

/** How to go on with a list that was cut at its limit. */
export function moreView(next: string | null): Text[] {
  return next === null ? [] : [`For more, add --after ${shellWord(next)}`];
}
