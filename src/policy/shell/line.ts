import { type Assignment, type Command, type For, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import { expand, type Round } from "./expansion.js";
import { builtinHazard, hazardOf, isHarmlessVariable } from "./hazards.js";
import { ANY_TEXT, isKnown, NO_FILE, plain, type Word } from "./words.js";
import { SHELLS, unwrap } from "./wrappers.js";

/** A program with its arguments, a redirection as `> FILE` or `< FILE`, or a variable as `NAME=value`. */
export interface ShellCommand {
  words: Word[];
  /** It needs no pattern, but an action that names it has its say. */
  optional: boolean;
  /** The wrapper that runs it. */
  via: ShellCommand | null;
  /** How many of the line's `folders` come before it. */
  moves: number;
}

export interface Line {
  commands: ShellCommand[];
  /** The target of each `cd`, in order. Any of them may fail, or be in a subshell. */
  folders: string[];
  /** The first reason why the line may do more than `commands` shows. */
  unresolved: string | null;
}

const MAX_CHARACTERS = 100_000;
const MAX_COMMANDS = 200;
const MAX_WORDS = 1000;
const MAX_DEPTH = 12;
const MAX_FOLDERS = 5;
const MAX_FOLDER_LENGTH = 1000;
const MAX_ROUNDS = 8;
const MAX_VALUE = 200;
const MAX_RESCANNED = 2_000_000;

/** From each of these, the parser may read the rest of the text again. */
const OPENER = /[$<>]\(|\$[{[]|<</g;

const LOOP_CHANGED = "a loop's variable may be changed";
const SYSTEM_PROGRAM = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/([^/]+)$/;
const REPEATS = new Set(["For", "ArithmeticFor", "Select", "While", "Function"]);

/** Where in the line a command stands. */
interface Place {
  depth: number;
  repeats: boolean;
  inFunction: boolean;
  via: ShellCommand | null;
  round: Round | null;
}

class TooLarge extends Error {}

/** Every command that a shell line, or a program given as a list of words, would run. Nothing is executed. */
export function readLine(source: string | readonly string[]): Line {
  const reader = new LineReader();
  const top = { depth: 0, repeats: false, inFunction: false, via: null, round: null };
  try {
    if (typeof source === "string") reader.text(source, top);
    else if (reader.admits(source.join(" "))) reader.run(source.map(plain), top);
  } catch (error) {
    if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
    reader.doubt("it is too long or too deeply nested");
  }
  return reader.finish();
}

class LineReader {
  readonly #line: Line = { commands: [], folders: [], unresolved: null };
  readonly #functions = new Set<string>();
  readonly #calledInFunctions = new Set<string>();
  #words = 0;
  #characters = 0;
  #rescanned = 0;
  #defers = false;
  /** The variable of the loop whose rounds are being read, and whether any loop was read in that way. */
  #looping: string | null = null;
  #unrolled = false;
  #splitsOtherwise = false;

  finish(): Line {
    if ([...this.#functions].some((name) => this.#calledInFunctions.has(name) || name === "cat"))
      this.doubt("it defines a function that may call itself, or stand in for cat");
    if (this.#unrolled && (this.#defers || this.#splitsOtherwise)) this.doubt(LOOP_CHANGED);
    // A function or a trap runs later than it is written.
    if (this.#defers) for (const command of this.#line.commands) command.moves = this.#line.folders.length;
    return this.#line;
  }

  doubt(reason: string | null): void {
    this.#line.unresolved ??= reason;
  }

  admits(text: string): boolean {
    if (text.length > MAX_CHARACTERS) throw new TooLarge();
    const hidden = /[^\P{Cc}\t\n]/u.test(text);
    if (hidden) this.doubt("it has control characters");
    return isKnown(text);
  }

  text(source: string, place: Place): void {
    if (!this.admits(source)) return;
    for (const { index } of source.matchAll(OPENER)) this.#rescanned += source.length - index;
    if (this.#rescanned > MAX_RESCANNED) throw new TooLarge();
    this.#visit(parse(source), { ...place, round: null });
  }

  #visit(node: SyntaxNode, outer: Place): void {
    let place = outer;
    this.doubt(hazardOf(node));
    if (node.type === "Script") {
      if (node.errors?.length) this.doubt("it cannot be parsed");
      place = deeper(place);
    } else if (REPEATS.has(node.type)) {
      place = { ...place, repeats: true, inFunction: place.inFunction || node.type === "Function" };
    }

    this.#defers ||= node.type === "Function";
    if (node.type === "Command") this.#command(node, place);
    else if (node.type === "Redirect") this.#redirect(node, place);
    else if (node.type === "Function") this.#functions.add(node.name.value);
    else if (node.type === "For" || node.type === "Select")
      this.#assign(plain(`${node.name.value}=${ANY_TEXT}`), false);
    else if (node.type === "ParameterExpansion" && node.operation?.type === "Default") {
      if (node.operation.operator.endsWith("=")) this.#assign(plain(`${node.parameter}=${ANY_TEXT}`), false);
    }
    const rounds = node.type === "For" && this.#looping === null ? roundsOf(node) : [];
    forEachChild(node, (child) => {
      if (node.type === "For" && child === node.body && rounds.length > 0) this.#unroll(child, rounds, place);
      else this.#visit(child, place);
    });
  }

  #unroll(body: SyntaxNode, rounds: Round[], place: Place): void {
    this.#unrolled = true;
    for (const round of rounds) {
      this.#looping = round.name;
      this.#visit(body, { ...place, round });
    }
    this.#looping = null;
  }

  #command({ name, prefix, args, redirects }: Command, place: Place): void {
    // `IFS= read` is the usual way to read a line, and lasts for that command alone.
    for (const each of prefix)
      if (each.type === "Assignment" && !(name?.text === "read" && each.name === "IFS"))
        this.#assign(assignment(each), name !== undefined);
    if (!name) return;
    if (args.length > MAX_WORDS) throw new TooLarge();
    const words = [name, ...args].flatMap((word) =>
      word.type === "Word" ? expand(word, place.round) : [assignment(word)],
    );
    this.run(words, place);
    if (!SHELLS.has(name.value) || args.length > 0) return;
    for (const input of redirects) {
      if (input.type === "HereDoc") this.text(input.body.text, place);
      else if (input.type === "HereString" && input.target) this.text(input.target.value, place);
    }
  }

  run([program, ...args]: Word[], place: Place): void {
    if (!program) return;
    const path = SYSTEM_PROGRAM.exec(program.text)?.[2] ?? program.text;
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (!isKnown(program.text)) this.doubt("a command's name is known only when it runs");
    if (path.replace(/^(\.\.?\/)+/, "").includes("/../")) this.doubt("a program's path doubles back");
    if (place.inFunction) this.#calledInFunctions.add(path);
    this.doubt(builtinHazard(name, args));
    if (this.#looping !== null && /^(unset|wait|source|\.)$/.test(path)) this.doubt(LOOP_CHANGED);

    const wrapped = unwrap(name, args);
    let { via } = place;
    if (path === "export" && args.length > 0 && args.every(({ text }) => /^\w+=/.test(text))) {
      for (const word of args) this.#assign(word, true);
    } else if (!wrapped?.transparent || path !== name) {
      via = this.#add([{ ...program, text: path }, ...args], false, place.via);
      // `./rm` may be anything, so it is never taken for rm alone. It may well be rm, too.
      if (path !== name) this.#add([plain(name), ...args], true, null);
    }
    if (/^(cd|pushd|popd)$/.test(path)) this.#enter(path === "popd" ? [plain("-")] : args, place);
    if (path === "read" || path === "export")
      for (const { text } of args) if (/^\w+$/.test(text)) this.#assign(plain(`${text}=${ANY_TEXT}`), path !== "read");
    if (!wrapped) return;

    if (!wrapped.certain) this.doubt("it is not clear what a wrapper or a shell is told to run");
    this.#defers ||= name === "trap";
    const inner = { ...deeper(place), via, repeats: place.repeats || name === "trap" };
    for (const word of wrapped.variables) this.#assign(word, true);
    for (const words of wrapped.commands) this.run(words, inner);
    for (const { text } of wrapped.lines) {
      if (isKnown(text)) this.text(text, { ...inner, via: null });
      else this.doubt("it runs text that is known only when it runs");
    }
  }

  #enter(args: Word[], { repeats }: Place): void {
    const [{ text } = plain("~"), ...more] = args;
    const followed =
      !repeats && more.length === 0 && isKnown(text) && !/^[-+]/.test(text) && text.length <= MAX_FOLDER_LENGTH;
    if (followed && this.#line.folders.length < MAX_FOLDERS) this.#line.folders.push(text);
    else this.doubt("it is not clear which folder it changes to");
  }

  #assign(word: Word, exported: boolean): void {
    const name = word.text.slice(0, word.text.indexOf("="));
    if (word.count !== "one" || !/^\w+$/.test(name)) this.doubt("a variable's name is known only when it runs");
    if (name === this.#looping) this.doubt(LOOP_CHANGED);
    this.#splitsOtherwise ||= name === "IFS";
    if (!isHarmlessVariable(name, exported)) this.#add([word], false, null);
  }

  #redirect({ operator, descriptor, target }: Redirect, { round }: Place): void {
    const [file = plain(ANY_TEXT), ...more] = target ? expand(target, round) : [];
    if (!isKnown(file.text) || more.length > 0) this.doubt("a redirection's file is known only when it runs");
    if (operator.endsWith("&") && /^(\d+-?|-)$/.test(file.text)) {
      // On Linux, /dev/stdout opens again whatever descriptor 1 has, and for writing.
      if (operator === "<&" || !/^[12-]$/.test(file.text)) this.doubt("it moves file descriptors about");
      return;
    }
    if (NO_FILE.has(file.text)) return;
    const isInput = operator === "<" && (descriptor?.type !== "FileDescriptor" || descriptor.value === 0);
    // Bash opens a connection for /dev/tcp/HOST/PORT.
    const reads = isInput && !/^\/dev\/(tcp|udp)\//.test(file.text);
    this.#add([plain(reads ? "<" : ">"), file], reads, null);
  }

  #add(words: Word[], optional: boolean, via: ShellCommand | null): ShellCommand {
    this.#words += words.length;
    if (this.#words > MAX_WORDS || this.#line.commands.length >= MAX_COMMANDS) throw new TooLarge();
    this.#characters += words.reduce((sum, { text }) => sum + text.length, 0);
    // Braces multiply a word, and a wrapper repeats its command.
    if (this.#characters > 2 * MAX_CHARACTERS) throw new TooLarge();
    const command = { words, optional, via, moves: this.#line.folders.length };
    this.#line.commands.push(command);
    return command;
  }
}

function deeper(place: Place): Place {
  if (place.depth >= MAX_DEPTH) throw new TooLarge();
  return { ...place, depth: place.depth + 1 };
}

/** None unless the loop is over a few words or globs that are written out. */
function roundsOf({ name: { value: name }, wordlist }: For): Round[] {
  if (!isHarmlessVariable(name, false) || !wordlist || wordlist.length > MAX_ROUNDS) return [];
  const values = wordlist.flatMap((word) => expand(word)).map(({ text }) => text);
  const known = values.every((value) => /^[^~]/.test(value) && !value.includes(ANY_TEXT) && value.length <= MAX_VALUE);
  return known && values.length <= MAX_ROUNDS ? values.map((value) => ({ name, value })) : [];
}

function assignment({ name, value, append }: Assignment): Word {
  const [word, ...more] = value.type === "Word" && !append ? expand(value) : [];
  return plain(`${name}=${word?.count === "one" && more.length === 0 ? word.text : ANY_TEXT}`);
}
