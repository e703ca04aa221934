import { Composer, type CST, type Document, Lexer, Parser, type YAMLError } from "yaml";
import { MAX_PROBLEMS, type Problems } from "./problems.js";
import { shortened } from "./wording.js";

export const MAX_BYTES = 8 * 1024 * 1024;
export const TOO_LARGE = {
  message: "The policy is larger than 8 MiB",
  fix: "Cover similar tools with one pattern, such as get_*.",
};
export const QUOTE_IT = "Put the whole value in single quotes.";
const SECOND_DOCUMENT = {
  message: "The file holds a second YAML document",
  fix: "Remove the --- line and merge the two.",
};
export const MAX_NESTING = 64;
/** A file of nothing but punctuation would take gigabytes to hold before it reached the limit on bytes. */
const MAX_TOKENS = 3_000_000;

const FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Line it up with the keys beside it, and close any [ or { above.",
  BLOCK_AS_IMPLICIT_KEY: `Check the indentation here and on the next line. If the value holds ": ", put it in single quotes.`,
  MULTILINE_IMPLICIT_KEY: "Write each key as `key: value`, with a space after the colon.",
  MISSING_CHAR: "Look for a missing colon, comma, quote or bracket, and check the indentation.",
  BAD_ALIAS: 'Put quotes around a pattern that starts with a star, as in "*".',
  BAD_DQ_ESCAPE: "Use single quotes around text that holds a backslash.",
  NON_STRING_KEY: "Write the key as plain text.",
};

/** The file's one YAML document, as far as it can be read, and the lines on which its syntax is broken. */
export function parseYaml(text: string, problems: Problems): { document: Document.Parsed; broken: Set<number> } {
  if (Buffer.byteLength(text) > MAX_BYTES) problems.stop(0, TOO_LARGE);
  if (hasTooManyTokens(text))
    problems.stop(0, { ...TOO_LARGE, message: "The file has more than 3,000,000 YAML tokens" });
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: "core", merge: false, stringKeys: true, uniqueKeys: false });
  rationErrors(composer);
  const [first, ...others] = composer.compose(tokensOf(text, problems), true, text.length);
  const document = first as Document.Parsed;
  const broken = new Set<number>();
  for (const { pos, code, message } of document.errors) {
    const line = problems.lineAt(pos[0]);
    if (broken.has(line)) continue;
    broken.add(line);
    const cause = code === "NON_STRING_KEY" ? "A key must be text" : shortened(message, 120);
    problems.add(pos[0], {
      message: `Invalid YAML: ${cause}`,
      fix:
        pastingFix(text.slice(problems.lines.lineStarts[line - 1], problems.lines.lineStarts[line])) ??
        FIXES[code] ??
        `Check the indentation, or ${QUOTE_IT.toLowerCase()}`,
    });
  }
  const second = others.find(({ contents }) => contents && contents.range[1] > contents.range[0]);
  if (second) problems.add(second.range[0], SECOND_DOCUMENT);
  return { document, broken };
}

/** Counting them takes a fraction of the time that parsing does. The lexer gives at most two for a character. */
function hasTooManyTokens(text: string): boolean {
  if (2 * text.length < MAX_TOKENS) return false;
  let count = 0;
  for (const _ of new Lexer().lex(text)) if (++count > MAX_TOKENS) return true;
  return false;
}

/** Marks of text that was pasted from a page or a chat. */
function pastingFix(line: string): string | undefined {
  if (line.includes("\u00a0")) return "Replace the no-break spaces on this line with plain ones.";
  return line.startsWith("```") ? "Remove the Markdown fence." : undefined;
}

/** The composer keeps an Error for every fault, gigabytes for a file of commas, and has no option to stop. */
function rationErrors(composer: Composer): void {
  const hooks = composer as unknown as { onError(at: unknown, code: string, message: string, warning?: boolean): void };
  const keep = hooks.onError;
  let count = 0;
  hooks.onError = (at, code, message, warning) => {
    if (!warning && ++count <= MAX_PROBLEMS) keep(at, code, message);
  };
}

/** Drives the parser by hand, to refuse deep nesting before anything recurses into it. */
function* tokensOf(text: string, problems: Problems): Generator<CST.Token> {
  const parser = new Parser(problems.lines.addNewLine);
  let documents = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      // The parser has lost its place, and would report every token from here on.
      if (token.type === "error") return;
      if (token.type === "document" && ++documents > 2) problems.stop(token.offset, SECOND_DOCUMENT);
    }
    if (parser.stack.length > MAX_NESTING) {
      problems.stop(parser.offset, {
        message: "The file is nested more than 64 levels deep",
        fix: "Look for unclosed brackets.",
      });
    }
  }
  yield* parser.end();
}
