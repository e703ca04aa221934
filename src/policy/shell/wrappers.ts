import { ANY_TEXT, ANY_WORDS, fits, isKnown, plain, type Word } from "./words.js";

/** What a program that runs other commands was told to run. */
export interface Wrapped {
  /** It adds nothing of its own, so only what it runs needs a pattern. */
  transparent: boolean;
  commands: Word[][];
  /** Shell text that it parses. */
  lines: Word[];
  /** Each is `NAME=value`. */
  variables: Word[];
  /** False if it has an option that is not understood, so that the rest is a guess. */
  certain: boolean;
}

/** A wrapper's own arguments: options that stand alone, options with a value, and operands before the command. */
interface Syntax {
  flags?: RegExp;
  valued?: string;
  operands?: number;
}

const TRANSPARENT: Record<string, Syntax> = {
  builtin: {},
  command: { flags: /^-p$/ },
  exec: {},
  nice: { flags: /^-\d+$/, valued: "-n --adjustment" },
  nohup: {},
  stdbuf: { valued: "-i -o -e --input --output --error" },
  time: { flags: /^(-[pvl]|--verbose)$/, valued: "-f --format" },
  timeout: {
    flags: /^(-v|--verbose|--foreground|--preserve-status)$/,
    valued: "-k -s --kill-after --signal",
    operands: 1,
  },
};

const PACKAGE_RUNNER: Syntax = { flags: /^(-[yq]|--yes|--no|--no-install|--quiet)$/, valued: "-p --package" };
const AS_USER: Syntax = { flags: /^-[AbEHknPS]+$/, valued: "-u -g --user --group" };

const WITH_POWERS: Record<string, Syntax> = {
  sudo: AS_USER,
  doas: AS_USER,
  busybox: {},
  caffeinate: { flags: /^-[dimsu]+$/, valued: "-t -w" },
  chroot: { operands: 1 },
  flock: { flags: /^-[nsxe]+$/, valued: "-w", operands: 1 },
  ionice: { valued: "-c -n" },
  setsid: { flags: /^-[cfw]+$/ },
  strace: { flags: /^-[cfq]+$/, valued: "-e -o" },
  "bundle exec": {},
  "pipenv run": {},
  "poetry run": {},
  "uv run": { flags: /^(-q|--frozen|--locked|--no-sync)$/, valued: "--with --python --group --extra" },
};

const PACKAGE_RUNNERS = new Set(
  "npx,pnpx,bunx,uvx,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x,pipx run".split(","),
);
export const SHELLS = new Set(["sh", "bash", "dash", "zsh"]);
const FIND_ACTIONS = ["-exec", "-execdir", "-ok", "-okdir"];
const NOTHING: Wrapped = { transparent: false, commands: [], lines: [], variables: [], certain: true };

/** Null for a program that is not known to run others. */
export function unwrap(name: string, args: Word[]): Wrapped | null {
  if (SHELLS.has(name)) return shell(args);
  if (name === "find") return find(args);
  if (name === "xargs") return xargs(args);
  if (name === "eval") return { ...NOTHING, transparent: true, lines: [joined(args)] };
  if (name === "trap") return { ...NOTHING, lines: args.filter(({ text }) => !text.startsWith("-")).slice(0, 1) };
  if (name === "su") return { ...NOTHING, lines: args.filter((_, at) => args[at - 1]?.text === "-c"), certain: false };
  if (name === "command" && /^-[vV]$/.test(args[0]?.text ?? "")) return null;
  if (name === "watch") {
    const { rest, certain } = readOptions(args, { flags: /^-[dt]$/, valued: "-n --interval" });
    return { ...NOTHING, lines: [joined(rest)], certain };
  }
  if (name === "env") return running(args, { flags: /^-i$/, valued: "-u --unset" }, true, true);
  if (Object.hasOwn(TRANSPARENT, name)) return running(args, TRANSPARENT[name] as Syntax, true);

  for (const [key, rest] of [
    [name, args],
    [`${name} ${args[0]?.text}`, args.slice(1)],
  ] as const) {
    if (PACKAGE_RUNNERS.has(key)) return packaged(rest);
    if (Object.hasOwn(WITH_POWERS, key)) return running(rest, WITH_POWERS[key] as Syntax, false, key === "sudo");
  }
  return null;
}

function readOptions(args: Word[], { flags, valued = "", operands = 0 }: Syntax) {
  const names = valued.split(" ");
  const values = new Map<string, string>();
  let certain = true;
  let at = 0;
  for (let text = args[0]?.text; text?.startsWith("-"); text = args[at]?.text) {
    at++;
    if (text === "--") break;
    const [, name = "", attached] = /^(--[^=]*|-.?)=?(.+)?$/s.exec(text) ?? [];
    if (names.includes(name)) values.set(name, attached ?? args[at++]?.text ?? "");
    else if (!flags?.test(text)) certain = false;
  }
  at += operands;
  certain &&= args.slice(0, at).every(({ text }) => isKnown(text));
  return { rest: args.slice(at), values, certain };
}

function running(args: Word[], syntax: Syntax, transparent: boolean, takesVariables = false): Wrapped {
  const { rest, certain } = readOptions(args, syntax);
  const program = rest.findIndex(({ text }) => !takesVariables || !text.includes("="));
  if (program === -1) return { ...NOTHING, certain };
  return { ...NOTHING, transparent, commands: [rest.slice(program)], variables: rest.slice(0, program), certain };
}

function packaged(args: Word[]): Wrapped {
  const { rest, certain } = readOptions(args, PACKAGE_RUNNER);
  const [first, ...others] = rest;
  if (!first) return { ...NOTHING, certain: false };
  // `-c` gives it a shell line in place of a package.
  if (args.slice(0, -rest.length).some(({ text }) => text === "-c" || text === "--call"))
    return { ...NOTHING, lines: [first], certain: false };
  const program = { ...first, text: first.text.replace(/^([^@]+)@[\w.^~-]+$/, "$1") };
  return { ...NOTHING, commands: [[program, ...others]], certain };
}

function shell(args: Word[]): Wrapped | null {
  let [at, inline, certain] = [0, false, true];
  for (let text = args[0]?.text; text !== undefined && /^[-+]/.test(text); text = args[at]?.text) {
    at++;
    if (text === "--") break;
    inline ||= /^-[a-z]*c/.test(text);
    if (/^-[celuvx]*o$/.test(text)) certain = /^(pipefail|errexit|nounset)$/.test(args[at++]?.text ?? "") && certain;
    else certain &&= /^(-[celnuvx]+|--(login|noprofile|norc))$/.test(text);
  }
  const operand = args[at];
  // With no operand it runs whatever it is fed.
  if (!operand) return { ...NOTHING, certain: args.length === 1 && args[0]?.text === "--version" };
  if (inline) return { ...NOTHING, transparent: true, lines: [operand], certain };
  return { ...NOTHING, certain: certain && isKnown(operand.text) && !operand.text.startsWith("/dev/") };
}

function xargs(args: Word[]): Wrapped {
  const { rest, values, certain } = readOptions(args, {
    flags: /^(-[0rtx]+|--null|--no-run-if-empty|--verbose)$/,
    valued: "-I -L -n -P -s -d --max-args --max-procs --delimiter",
  });
  const command = rest.length > 0 ? rest : [plain("echo")];
  const marker = values.get("-I");
  // A later `-n` or `-L` cancels `-I`, so input may be appended either way.
  const filled = [...(marker ? command.map((word) => filledIn(word, marker)) : command), ANY_WORDS];
  return { ...NOTHING, transparent: true, commands: [filled], certain };
}

function find(args: Word[]): Wrapped {
  const commands: Word[][] = [];
  let open: Word[] | null = null;
  let certain = true;
  for (const [at, word] of args.entries()) {
    const { text } = word;
    if ([...FIND_ACTIONS, ";"].some((action) => fits(action, text) === "maybe")) certain = false;
    if (open && (text === ";" || (text === "+" && args[at - 1]?.text === "{}"))) open = null;
    else if (open) open.push(text === "{}" ? ANY_WORDS : filledIn(word, "{}"));
    else if (FIND_ACTIONS.includes(text)) {
      // A folder of find's choosing changes what each path means.
      if (text.endsWith("dir")) certain = false;
      open = [];
      commands.push(open);
    }
    // In `-name -exec -exec rm`, the first was only a file's name.
    if (open && open.length > 0 && FIND_ACTIONS.includes(text)) certain = false;
  }
  return { ...NOTHING, commands, certain };
}

function filledIn(word: Word, marker: string): Word {
  return { ...word, text: word.text.replaceAll(marker, ANY_TEXT) };
}

function joined(words: Word[]): Word {
  return plain(words.map(({ text }) => text).join(" "));
}
