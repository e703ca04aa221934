import { posix } from "node:path";
import { readLine } from "./line.js";
import { isKnown } from "./words.js";

const INTERPRETER = /^(\.|source|(ba|da|z|k)?sh|python[\d.]*|node|tsx|ts-node|bun|deno|ruby|perl|php)$/;
const INLINE_CODE = /^(-[cmp]|--eval|--print)$/;
const TAKES_A_VALUE = /^(-[rWXI]|-[a-z]*o|--require|--import|--loader|--env-file)$/;

/**
 * The script files that a line runs, as it spells them. After a `cd`, a relative one is listed for each folder that the
 * line may be in. A name that only the running shell knows is left out.
 */
export function scriptsOf(line: string): string[] {
  const { commands, folders } = readLine(line);
  const scripts = commands.flatMap(({ words, optional, moves }, at) => {
    const [program = "", ...args] = words.map(({ text }) => text);
    const byPath = !optional && program.includes("/") && !/^\w+=/.test(program);
    // The reader lists `< FILE` after the command that it feeds.
    const [sign, input] = commands[at + 1]?.words ?? [];
    const operands = sign?.text === "<" && input ? [...args, input.text] : args;
    const named = byPath ? [program] : INTERPRETER.test(program) ? scriptAmong(program, operands) : [];
    return folders.slice(0, moves).reduceRight(alsoFrom, named.filter(isKnown));
  });
  return [...new Set(scripts)];
}

function alsoFrom(scripts: string[], folder: string): string[] {
  return [...scripts, ...scripts.filter((script) => !/^[/~]/.test(script)).map((script) => posix.join(folder, script))];
}

function scriptAmong(program: string, args: string[]): string[] {
  const isShell = program.endsWith("sh");
  for (let at = /^(bun|deno)$/.test(program) && args[0] === "run" ? 1 : 0; at < args.length; at++) {
    const word = args[at] as string;
    if (word === "-" || INLINE_CODE.test(word) || (word === "-e" && !isShell)) return [];
    if (!word.startsWith("-")) return [word];
    if (TAKES_A_VALUE.test(word)) at++;
  }
  return [];
}
