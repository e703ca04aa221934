import { type Choice, NUMBER, type Pattern } from "./pattern-syntax.js";
import type { Places } from "./places.js";
import { either, fits, isKnown, type Truth, type Word } from "./words.js";

/** Whether a command is one that the pattern names, whatever its words expand to. */
export function matchPattern(pattern: Pattern, words: Word[], places: Places): Truth {
  // The numbers of words that the pattern so far has surely, and possibly, used up.
  let sure = new Set([0]);
  let possible = new Set([0]);
  const onward = (from: Set<number>): Set<number> => {
    const reached = new Set<number>();
    for (let at = Math.min(...from); at <= words.length; at++) reached.add(at);
    return reached;
  };
  for (const [index, choices] of pattern.words.entries()) {
    if (choices === null) {
      [sure, possible] = [onward(sure), onward(possible)];
      continue;
    }
    const [nextSure, nextPossible] = [new Set<number>(), new Set<number>()];
    for (const at of possible) {
      const word = words[at];
      if (!word) continue;
      // An expansion may be no word at all, or several. A set's loop visits what is added to it.
      if (word.count !== "one") possible.add(at + 1);
      const truth = either(choices.map((choice) => matchChoice(choice, word.text, places)));
      if (truth === "no") continue;
      nextPossible.add(at + 1);
      if (word.count !== "one") nextPossible.add(at);
      const whole = word.count === "one" || (word.count === "some" && pattern.words[index + 1] === null);
      if (truth === "yes" && whole && sure.has(at)) nextSure.add(at + 1);
    }
    if (nextPossible.size === 0) return "no";
    [sure, possible] = [nextSure, nextPossible];
  }
  if (sure.has(words.length)) return "yes";
  return Math.max(...possible) > words.findLastIndex(({ count }) => count === "one") ? "maybe" : "no";
}

function matchChoice(choice: Choice, text: string, places: Places): Truth {
  switch (choice.kind) {
    case "text":
      return fits(choice.pattern, text);
    case "numbered":
      if (!isKnown(text)) return "maybe";
      return !text.includes(NUMBER) && text.replace(/\d+/g, NUMBER) === choice.pattern ? "yes" : "no";
    case "file":
      return places.named(text, choice.names, choice.within);
    default:
      return places[choice.kind](text);
  }
}
