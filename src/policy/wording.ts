/** What is wrong, with no full stop, and how to mend it, as whole sentences. */
export interface Fault {
  message: string;
  fix?: string;
}

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\u00a0\ufffe\uffff]/gu;

/** Escapes whatever could move a terminal's cursor, end a line or hide text. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}...` : text;
}

/** Someone's text, fit to stand inside a message. */
export function quoted(text: string): string {
  return `"${printable(shortened(text, 60))}"`;
}

/** "a, b or c" */
export function alternatives(words: readonly string[]): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
}

/** The candidate that `word` most likely misspells. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const fold = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "");
  const typed = fold(word);
  let best: string | undefined;
  let bound = Math.min(3, Math.max(1, Math.floor(typed.length / 3))) + 1;
  for (const candidate of candidates) {
    const distance = editDistance(typed, fold(candidate), bound);
    if (distance < bound) [best, bound] = [candidate, distance];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = closest(word, candidates);
  return match === undefined ? undefined : `Did you mean ${quoted(match)}?`;
}

/** Insertions, deletions, replacements and swaps of neighbours, counted no further than `bound`. */
function editDistance(left: string, right: string, bound: number): number {
  if (Math.abs(left.length - right.length) >= bound) return bound;
  let same = 0;
  while (same < left.length && left[same] === right[same]) same++;
  if (same === left.length || same === right.length) return Math.abs(left.length - right.length);
  if (bound === 1) return bound;
  const after = (fromLeft: number, fromRight: number): number =>
    1 + editDistance(left.slice(same + fromLeft), right.slice(same + fromRight), bound - 1);
  const swapped = left[same] === right[same + 1] && left[same + 1] === right[same];
  return Math.min(after(1, 1), after(1, 0), after(0, 1), swapped ? after(2, 2) : bound);
}

export function number(value: number): string {
  return String(value).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** The first dozen, each once. */
export function someOf(names: string[]): string {
  const distinct = [...new Set(names)];
  return `${distinct.slice(0, 12).join(", ")}${distinct.length > 12 ? " and more" : ""}`;
}
