// Controls, format and bidirectional marks, lone surrogates, and whatever is drawn as nothing or passes for a space.
export const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Spells out what a reader could not see, in JSON's own escapes. `instead` gives some characters another spelling. */
export function showUnseen(text: string, instead: Readonly<Record<string, string>> = {}): string {
  return text.replace(
    UNSEEN,
    (found) =>
      instead[found] ?? found.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

const SPELLINGS = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\u3000": "\u3000" };

/** The escapes are JSON's own, so a line of JSON keeps its value. */
export function escapeUnsafe(text: string): string {
  return showUnseen(text, SPELLINGS);
}
