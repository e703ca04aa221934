import type { ParsedScript, WordPart, Word as Written } from "unbash";
import { ANY_NAME, ANY_TEXT, ANY_WORDS, isKnown, PIPE, plain, type Word } from "./words.js";

const MAX_ALTERNATIVES = 64;
const SIMPLE_BRACES = /^\{[\w./@%+=:-]*(,[\w./@%+=:-]*)+\}$/;
const UNSPLIT = /^[\w./@%+=:-]+$/;
const STARTS_AT_HOME = /^"?\$(HOME|\{HOME\})"?(\/|$)/;

/** A loop's variable, on one of its rounds. */
export interface Round {
  name: string;
  value: string;
}

/** The words that a written word becomes, as far as that is known before it runs. */
export function expand(written: Written, round: Round | null = null): Word[] {
  // `~user`, `~+` and `~-` are looked up, and so is zsh's `=program`.
  if (/^(~[^/]|=\w)/.test(written.text)) return [ANY_WORDS];
  if (!written.parts) return [plain(written.value)];
  // `$HOME` is read as `~`, which means the same only at the start of a path.
  const home = STARTS_AT_HOME.test(written.text) ? written.pos + written.text.indexOf("$") : null;
  // In zsh, `$f:r` edits the value.
  const known = { home, round: /\$\w+:/.test(written.text) ? null : round };
  let texts = [""];
  let shared = "";
  for (const part of written.parts) {
    const endings = textsOf(part, false, known);
    if (endings === null || texts.length * endings.length > MAX_ALTERNATIVES) return [ANY_WORDS];
    if (endings.length === 1) shared += endings[0];
    else [texts, shared] = [texts.flatMap((text) => endings.map((ending) => text + shared + ending)), ""];
  }
  texts = texts.map((text) => text + shared);
  // The shell drops an empty alternative, unless it was quoted.
  if (texts.length > 1 && texts.includes("")) return [ANY_WORDS];
  return texts.map((text) => ({ text, count: text.includes(ANY_NAME) ? "some" : "one" }));
}

/** Null if the part can turn into any number of words. */
function textsOf(
  part: WordPart,
  quoted: boolean,
  known: { home: number | null; round: Round | null },
): string[] | null {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return [part.value];
    case "AnsiCQuoted":
      return [isKnown(part.value) ? part.value : ANY_TEXT];
    case "DoubleQuoted":
    case "LocaleString": {
      const inner = part.parts.map((child) => textsOf(child, true, known));
      return inner.includes(null) ? null : [inner.join("")];
    }
    case "Glob":
      return /[$`/]/.test(part.text) ? null : [ANY_NAME];
    case "BraceExpansion":
      return SIMPLE_BRACES.test(part.text) ? part.text.slice(1, -1).split(",") : null;
    case "ProcessSubstitution":
      return [PIPE];
    case "CommandExpansion":
      return quoted ? [heredocPrinted(part.script) ?? ANY_TEXT] : null;
    default: {
      const { home, round } = known;
      if (part.pos === home) return ["~"];
      if (round && [`$${round.name}`, `\${${round.name}}`].includes(part.text))
        return quoted || UNSPLIT.test(round.value) ? [round.value] : null;
      // Even in quotes, `$@` and `${list[@]}` are many words.
      return quoted && !part.text.includes("@") ? [ANY_TEXT] : null;
    }
  }
}

/** The text of `$(cat <<'EOF' ... EOF)`, which is how coding agents write a commit message. */
function heredocPrinted(script: ParsedScript | undefined): string | null {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type !== "Command" || command.name?.text !== "cat") return null;
  const [input, ...rest] = [...command.prefix, ...command.suffix];
  if (rest.length > 0 || input?.type !== "HereDoc" || input.operator !== "<<" || input.descriptor) return null;
  if (!input.delimiter?.quoted) return null;
  const lines = input.body.text.split("\n");
  return lines.slice(0, lines.findLastIndex((line) => line !== "") + 1).join("\n");
}
