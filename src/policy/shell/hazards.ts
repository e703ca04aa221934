import type { SyntaxNode } from "unbash";
import { fits, type Word } from "./words.js";

const NUMBER = /^\s*-?\d+\s*$/;
const EVALUATES = "it evaluates a variable, whose value can hold a command";

/** Variables that change how a program prints or which mode it is in, and never what is run. */
const HARMLESS_VARIABLE =
  /^(CI|DEBUG|NODE_ENV|NO_COLOR|FORCE_COLOR|CLICOLOR|TERM|COLUMNS|LINES|TZ|LANG|LC_[A-Z]+|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|CGO_ENABLED)$/;

/** A script's own variables are in lower case. So are a few that zsh, npm and HTTP clients read. */
export function isHarmlessVariable(name: string, exported: boolean): boolean {
  if (HARMLESS_VARIABLE.test(name)) return true;
  return !exported && /^[a-z][a-z\d_]*$/.test(name) && !/^(path|[a-z]*_proxy|(cd|f|module_)path|npm_.*)$/.test(name);
}

/** Why a piece of syntax can run something that the tree does not show. Bash expands `a[$(...)]` wherever it counts. */
export function hazardOf(node: SyntaxNode): string | null {
  switch (node.type) {
    case "Word": {
      // In zsh, `$~x` globs a value and `$x[i]` evaluates one.
      const unquoted = node.parts?.map(({ type, text }) => (type === "SingleQuoted" ? " " : text)).join("");
      return /\$([~=^+]+\w|\w+\[)/.test(unquoted ?? node.text) ? EVALUATES : null;
    }
    case "Redirect":
      return node.target?.text.startsWith("!") ? "zsh reads >! as one operator" : null;
    case "ArithmeticWord":
      return NUMBER.test(node.value) ? null : EVALUATES;
    case "ArithmeticCommandExpansion":
      return EVALUATES;
    case "ParameterExpansion":
      return node.prefix === "!" || (node.index && !/^(\d+|[@*])$/.test(node.index.text)) ? EVALUATES : null;
    case "Slice":
      return [node.offset, node.length].every((word) => !word || NUMBER.test(word.text)) ? null : EVALUATES;
    case "Transform":
    case "Unknown":
      return EVALUATES;
    case "Assignment":
      return node.index ? EVALUATES : null;
    case "ArrayValue":
      return node.elements.some(({ text }) => text.startsWith("[")) ? EVALUATES : null;
    case "TestUnary":
      return node.operator === "-v" || node.operator === "-R" ? EVALUATES : null;
    case "TestBinary": {
      const counts = /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator);
      return counts && ![node.left, node.right].every(({ text }) => NUMBER.test(text) || text === "$?")
        ? EVALUATES
        : null;
    }
    case "ExtendedGlob":
      return "it has an extended glob, in which zsh can run a command";
    case "FileDescriptorVariable":
    case "Coproc":
      return "it keeps a file descriptor in a variable";
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script ? null : "it cannot be parsed";
    case "HereDoc":
      return node.closing ? null : "a here-document is not closed";
    default:
      return null;
  }
}

/** Likewise for a builtin that takes a variable's name, or that changes what later words mean. */
export function builtinHazard(name: string, args: Word[]): string | null {
  const mayBe = (pattern: string, word: Word | undefined): boolean => !!word && fits(pattern, word.text) !== "no";
  const assigns = "it sets a variable through an option";
  if (name === "printf")
    return mayBe("-v*", args[0]) || args.slice(0, 2).some(({ text }) => /%[-+ #\d.hjlLtz]{0,20}n/.test(text))
      ? assigns
      : null;
  if (name === "read" && args.some(({ text }) => /^-\w*a./.test(text))) return assigns;
  if (name === "test" || name === "[") {
    const names = (word: Word, at: number): boolean =>
      mayBe("-v", word) && (word.count !== "one" || mayBe("*[*", args[at + 1]));
    return args.some(names) ? EVALUATES : null;
  }
  if (/^(let|declare|typeset|local|readonly|mapfile|readarray|getopts)$/.test(name)) return EVALUATES;
  if (/^(read|unset|wait|export)$/.test(name)) return args.some((word) => mayBe("*[*", word)) ? EVALUATES : null;
  return /^(alias|hash|enable|shopt|setopt)$/.test(name) && args.length > 0 ? "it changes how the shell reads" : null;
}
