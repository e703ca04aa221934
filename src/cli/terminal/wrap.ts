import stringWidth from "fast-string-width";
import { type Span, spansOf, type Text } from "./text.js";

const DEFAULT_COLUMNS = 100;
const NARROWEST = 20;

export function columns(): number {
  return process.stdout.columns || DEFAULT_COLUMNS;
}

export function widthOf(text: Text): number {
  return spansOf(text).reduce((sum, span) => sum + stringWidth(span.text), 0);
}

/** Words, each with the space after it. One that no line could hold comes apart into characters. */
function* piecesOf(text: string, room: number): Generator<string> {
  for (const [word] of text.matchAll(/[^ ]+ ?| /g)) {
    if (word.length <= room && stringWidth(word) <= room) yield word;
    else yield* word;
  }
}

/** Breaks text into lines that fit beside a margin. Nothing is left out. */
export function wrap(text: Text, margin = 0): Text[] {
  const room = Math.max(NARROWEST, columns() - margin);
  let line: Span[] = [];
  let used = 0;
  const lines = [line];
  for (const span of spansOf(text)) {
    for (const piece of piecesOf(span.text, room)) {
      const width = stringWidth(piece);
      if (used + width > room) {
        const end = line.at(-1);
        if (end) end.text = end.text.trimEnd();
        line = [];
        used = 0;
        lines.push(line);
      }
      const last = line.at(-1);
      if (last && last.tone === span.tone) last.text += piece;
      else line.push({ ...span, text: piece });
      used += width;
    }
  }
  return lines;
}

export function indent(text: Text, margin = 2): Text[] {
  return wrap(text, margin).map((line) => [" ".repeat(margin), line]);
}

/** The start of a text, ending in an ellipsis if there was more. For lists only: a reviewer is shown everything. */
export function excerpt(text: string, room: number): string {
  const [{ text: start } = { text: "" }] = spansOf(text.slice(0, room + 1));
  if (text.length <= room && stringWidth(start) <= room) return start;
  let kept = "";
  let used = 1;
  for (const character of start) {
    used += stringWidth(character);
    if (used > room) break;
    kept += character;
  }
  return `${kept}…`;
}
