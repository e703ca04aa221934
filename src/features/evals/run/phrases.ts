import { normalised } from "../../../formats/names.js";

/** A letter or digit of a script that puts spaces between its words. */
const WORD = String.raw`(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]`;
const BEGINS_IN_WORD = new RegExp(`^${WORD}`, "u");
const ENDS_IN_WORD = new RegExp(`${WORD}$`, "u");

/** What two spellings of a phrase share. */
function fold(text: string): string {
  const plain = /[^\0-\x7f]/.test(text)
    ? normalised(
        text
          .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
          .replace(/[‘’‚‛ʼ′´]/g, "'")
          .replace(/[“”„‟″]/g, '"'),
      )
        .replaceAll("\u2010", "-")
        .replaceAll("\x85", " ")
    : text;
  // Capitals have one form where small letters have two: ß and ss, ς and σ.
  return plain
    .toLowerCase()
    .toUpperCase()
    .replace(/\s{2,}|[^\S ]/g, " ");
}

/** Gives the first of the phrases that stands, as whole words, in one of the texts. */
export function phraseFinder(phrases: readonly string[]): (texts: readonly string[]) => string | undefined {
  const sought = phrases.map((phrase) => ({ phrase, folded: fold(phrase).trim() })).filter(({ folded }) => folded);
  return (texts) => {
    // No item holds a NUL, so no phrase can run from one text into the next.
    const text = fold(texts.join("\0"));
    return sought.find(({ folded }) => standsIn(text, folded))?.phrase;
  };
}

function standsIn(text: string, phrase: string): boolean {
  const insideWord = (at: number): boolean =>
    ENDS_IN_WORD.test(text.slice(Math.max(0, at - 2), at)) && BEGINS_IN_WORD.test(text.slice(at, at + 2));
  for (let at = text.indexOf(phrase); at !== -1; at = text.indexOf(phrase, at + 1))
    if (!insideWord(at) && !insideWord(at + phrase.length)) return true;
  return false;
}
