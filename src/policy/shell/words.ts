import { matchesGlob } from "../tool-index.js";

/** Stands in a word's text for what only the running shell knows. */
export const ANY_TEXT = "\u0000";
/** Stands for a glob, which crosses no slash and matches no leading dot. */
export const ANY_NAME = "\u0001";

/** What a process substitution is replaced by. */
export const PIPE = "/dev/fd/pipe";
export const NO_FILE = new Set(["/dev/null", "/dev/stdout", "/dev/stderr", PIPE]);

/** An argument with its quoting removed. A glob becomes `some` words that fit `text`, and `$x` becomes `any` at all. */
export interface Word {
  text: string;
  count: "one" | "some" | "any";
}

export const ANY_WORDS: Word = { text: ANY_TEXT, count: "any" };

/** Whether something holds of every expansion, of some, or of none. */
export type Truth = "yes" | "maybe" | "no";

export function plain(text: string): Word {
  return { text, count: "one" };
}

export function isKnown(text: string): boolean {
  return !text.includes(ANY_TEXT) && !text.includes(ANY_NAME);
}

export function either(truths: readonly Truth[]): Truth {
  if (truths.includes("yes")) return "yes";
  return truths.includes("maybe") ? "maybe" : "no";
}

/** Holds a word's text against a pattern in which `*` stands for any text. */
export function fits(pattern: string, text: string): Truth {
  if (!pattern.includes("*") && isKnown(text)) return pattern === text ? "yes" : "no";
  const parts = pattern.split("*");
  if (spells(parts, text)) return "yes";
  if (isKnown(text)) return "no";
  const known = text.replaceAll(ANY_NAME, ANY_TEXT).split(ANY_TEXT);
  if (parts.length === 1) return spells(known, pattern) ? "maybe" : "no";
  // With a gap in each, they meet if their starts agree and their ends agree.
  const [start = "", end = "", first = "", last = ""] = [parts[0], parts.at(-1), known[0], known.at(-1)];
  const meet = (start.startsWith(first) || first.startsWith(start)) && (end.endsWith(last) || last.endsWith(end));
  return meet ? "maybe" : "no";
}

function spells(parts: string[], text: string): boolean {
  return parts.length === 1 ? parts[0] === text : matchesGlob(parts, text);
}
