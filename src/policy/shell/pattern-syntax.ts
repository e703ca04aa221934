import { type Fault, quoted } from "../wording.js";

/** One way for a word to match. */
export type Choice =
  | { kind: "text" | "numbered"; pattern: string }
  | { kind: "outside" | "protected" }
  | { kind: "file"; names: string[]; within: boolean };

export interface Pattern {
  exception: boolean;
  /** Null stands for any number of words. */
  words: (Choice[] | null)[];
}

export const NUMBER = "<number>";

export function parsePattern(source: string): Pattern {
  const words = wordsOf(source).map((word) => (word === "*" ? null : word.split("|").map(choiceOf)));
  return { exception: source.trimStart().startsWith("!"), words };
}

function wordsOf(source: string): string[] {
  return source.trim().replace(/^!\s*/, "").split(/\s+/);
}

function choiceOf(text: string): Choice {
  if (text === "<outside>") return { kind: "outside" };
  if (text === "<protected>") return { kind: "protected" };
  if (text.startsWith("**/")) {
    const within = text.endsWith("/**");
    return {
      kind: "file",
      names: text
        .slice(3, within ? -3 : undefined)
        .toLowerCase()
        .split("/"),
      within,
    };
  }
  return { kind: text.includes(NUMBER) ? "numbered" : "text", pattern: text === "?" ? "*" : text };
}

/** The patterns of `paths` are single words. */
export function pathFault(source: string): Fault | null {
  if (wordsOf(source).length === 1) return patternFault(source);
  return { message: `The pattern ${quoted(source)} has a space`, fix: "Write * in its place, or list two patterns." };
}

/** A pattern that could never match would leave its commands to a later, laxer action. */
export function patternFault(source: string): Fault | null {
  const words = wordsOf(source);
  const fault = (message: string, fix: string): Fault => ({ message: `The pattern ${quoted(source)} ${message}`, fix });
  if (words[0] === "") return fault("is empty", 'Write a command, such as "npm test *".');
  if (/['"`]|\$\(/.test(source))
    return fault("has quotes or a substitution", "Write each word as the program gets it.");
  if (words.some((word, at) => /^(&&?|;|\|\|?)$/.test(word) || (at > 0 && /^(\d?>>?|<)$/.test(word))))
    return fault("spans more than one command", 'Give each its own pattern. A write to a file is "> FILE".');
  if (words[0] === ">>") return fault("never matches", 'Every write to a file is "> FILE".');
  if (words.length > 1 && /^\w+=/.test(words[0] ?? ""))
    return fault("starts with a variable", 'Give the variable a pattern of its own, such as "PORT=*".');
  for (const choice of words.flatMap((word) => word.split("|"))) {
    if (choice === "") return fault("has an empty choice", "Write choices as a|b, with no spaces.");
    if (/<\w+>/.test(choice.replaceAll(NUMBER, "")) && choiceOf(choice).kind === "text")
      return fault("has an unknown placeholder", `The placeholders are <outside>, <protected> and ${NUMBER}.`);
    if (choice.includes(NUMBER) && /[*\d]/.test(choice))
      return fault(`has ${NUMBER} beside a star or a digit`, "Use only one of them in a word.");
  }
  return null;
}
