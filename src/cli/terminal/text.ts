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

// Controls, format and bidirectional marks, lone surrogates, and whatever is drawn as nothing or passes for a space.
const UNSAFE = /(?![ \u3000])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** The escapes are JSON's own, so a line of JSON keeps its value. */
export function escapeUnsafe(text: string): string {
  return text.replace(
    UNSAFE,
    (found) =>
      SHORT_ESCAPES[found] ?? found.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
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
