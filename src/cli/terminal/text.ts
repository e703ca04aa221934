import { escapeUnsafe } from "../../api/unseen.js";

const TONES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Tone = keyof typeof TONES;

export interface Span {
  text: string;
  tone?: Tone;
}

/** One line for a person. Style is kept apart from the words, so that every word can be escaped when it is printed. */
export type Text = string | Span | Text[];

export function toned(tone: Tone, text: string): Span {
  return { text, tone };
}

export function spansOf(text: Text): Span[] {
  if (Array.isArray(text)) return text.flatMap(spansOf);
  return [typeof text === "string" ? { text: escapeUnsafe(text) } : { ...text, text: escapeUnsafe(text.text) }];
}

export function render(line: Text, colour: boolean): string {
  return spansOf(line)
    .map(({ text, tone }) => (colour && tone && text ? `\x1b[${TONES[tone]}m${text}\x1b[0m` : text))
    .join("");
}

export function jsonLines(value: unknown): string[] {
  return JSON.stringify(value, null, 2).split("\n");
}
