import { parse } from "@bufbuild/cel";
import { childrenOf, type Expression } from "./cel.js";
import { type Fault, quoted } from "./wording.js";

const MAX_LENGTH = 10_000;
const MAX_BRACKETS = 32;
const MAX_DEPTH = 250;
const STRING_LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs;

/** Habits from other languages, looked for outside string literals once parsing has failed. */
const SLIPS: [RegExp, string][] = [
  [/\u00a0/, "Replace the no-break space with a plain one."],
  [/[“”‘’]/, "Use straight quotes."],
  [/["']/, 'Close the quote. If the text holds " #", put the whole expression in single quotes.'],
  [/[=!]==/, "Write == or != to compare."],
  [/=>|=</, "Write >= or <= to compare. A test of each item is list.all(x, x > 0)."],
  [/(?<![=!<>])=(?!=)/, "Write == to compare."],
  [/<>/, "Write != for <>."],
  [/\bnot\s+in\b/i, "Write !(x in list)."],
  [/\b(and|or|not)\b/i, "Write && for and, || for or, and ! for not."],
  [/(?<![&|])[&|](?![&|])/, "Write && or ||."],
  [/\$\{|\{\{/, "Write the expression bare, with no braces around it."],
  [/\?\./, "Test for a field with has(args.name)."],
];

export function parseExpression(source: string): { expression: Expression } | { fault: Fault } {
  if (source.trim() === "") {
    return { fault: { message: "The expression is empty", fix: "Write one, or remove the key." } };
  }
  if (source.length > MAX_LENGTH) {
    const fix = "Shorten it, or pass long lists in context.";
    return { fault: { message: "The expression is longer than 10,000 characters", fix } };
  }
  const code = source.replace(STRING_LITERAL, "_");
  const tooDeep = { fault: { message: "The expression is nested too deeply", fix: "Simplify it." } };
  if (bracketDepth(code) > MAX_BRACKETS) return tooDeep;
  try {
    // The parser ends a comment only at a line break.
    const expression = parse(`${source}\n`).expr as Expression;
    return deeperThan(expression, MAX_DEPTH) ? tooDeep : { expression };
  } catch (error) {
    return error instanceof RangeError ? tooDeep : { fault: syntaxFault(source, code, error) };
  }
}

function syntaxFault(source: string, code: string, error: unknown): Fault {
  const offset = (error as { location?: { start: { offset: number } } }).location?.start.offset ?? 0;
  const rest = source.slice(offset).trim();
  return {
    message: `The expression is not valid CEL ${rest ? `from ${quoted(rest)}` : "at its end"}`,
    fix:
      SLIPS.find(([slip]) => slip.test(code))?.[1] ??
      'Look for an open bracket or a missing operand. An example: args.amount <= 100 && args.currency == "USD".',
  };
}

function bracketDepth(code: string): number {
  let depth = 0;
  let deepest = 0;
  for (const character of code) {
    if ("([{".includes(character)) deepest = Math.max(deepest, ++depth);
    else if (")]}".includes(character)) depth--;
  }
  return deepest;
}

function deeperThan(expression: Expression, depth: number): boolean {
  return depth === 0 || childrenOf(expression).some((child) => deeperThan(child, depth - 1));
}
