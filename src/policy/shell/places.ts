import { posix } from "node:path";
import type { JsonObject } from "../../api/common.js";
import { ANY_NAME, ANY_TEXT, either, fits, isKnown, NO_FILE, type Truth } from "./words.js";

/** Stand-ins for folders whose real paths the gate is not told. */
const HOME = "~";
const SOME_PROJECT = "/(project)";
/** No file has a longer path. */
export const MAX_PATH = 4096;
/** The names in all the paths that one reader looks at. Past that, a word could be any file. */
const MAX_NAMES = 10_000;

/** A file that a word may name. Names are in lower case, since macOS and Windows ignore it. */
interface Path {
  names: string[];
  /** Those that are not the project's own. */
  own: string[];
  inProject: boolean;
}

/** For each way to spell a file in a word, where it is from each folder. Null if it could be anywhere. */
type Readings = (Path | null)[][];

/** Reads words as files, from each folder that the line may be in. It looks at no disk, so it follows no link. */
export class Places {
  readonly #folders: string[];
  readonly #project: string[];
  readonly #protected: string[][];
  readonly #readings = new Map<string, Readings>();
  readonly #spell: (text: string) => string[];
  #namesLeft = MAX_NAMES;

  /** With no `line`, each text is a whole path. `start` is the tool's own working folder, and `changes` are the line's. */
  constructor(context: JsonObject | null, line?: { start: string | undefined; changes: string[] }) {
    const { start = ".", changes = [] } = line ?? {};
    this.#spell = line ? spellingsOf : (text) => [text];
    const absolute = (value: unknown): value is string => typeof value === "string" && value.startsWith("/");
    const project = [context?.project, context?.cwd].find(absolute) ?? SOME_PROJECT;
    const cwd = absolute(context?.cwd) ? context.cwd : project;
    this.#project = namesOf(posix.normalize(project));
    this.#protected = [context?.protected ?? []]
      .flat()
      .filter(absolute)
      .map((path) => namesOf(path.toLowerCase()));
    const folders = new Set([resolve(cwd, start)]);
    // The hook's `cwd` already has the tool's folder in it, with links followed. Another caller's may not.
    if (absolute(context?.cwd)) folders.add(resolve(cwd, "."));
    for (const change of changes) for (const folder of [...folders]) folders.add(resolve(folder, change));
    this.#folders = [...folders];
  }

  outside(text: string): Truth {
    return NO_FILE.has(text) ? "no" : this.#test(text, ({ inProject }) => (inProject ? "no" : "yes"));
  }

  protected(text: string): Truth {
    return this.#test(text, ({ names }) => {
      if (names[0] !== HOME) return either(this.#protected.map((root) => startsAt(0, root, names)));
      // Any start of a protected path may be the home folder.
      return either(this.#protected.flatMap((root) => root.map((_, at) => startsAt(1, root.slice(at), names))));
    });
  }

  /** Whether the path ends in these names, or with `within`, passes through them. */
  named(text: string, names: string[], within: boolean): Truth {
    return this.#test(text, ({ own }) =>
      within ? either(own.map((_, at) => startsAt(at, names, own))) : startsAt(own.length - names.length, names, own),
    );
  }

  #test(text: string, holds: (path: Path) => Truth): Truth {
    return either(
      this.#read(text).map((paths) =>
        paths.map((path) => (path ? holds(path) : "maybe")).reduce((one, other) => (one === other ? one : "maybe")),
      ),
    );
  }

  #read(text: string): Readings {
    let readings = this.#readings.get(text);
    if (!readings) {
      readings = this.#spell(text).map((file) => (isPlaceable(file) ? this.#pathsOf(file) : [null]));
      this.#readings.set(text, readings);
    }
    return readings;
  }

  #pathsOf(file: string): (Path | null)[] {
    if (this.#namesLeft < 0) return [null];
    return this.#folders.map((folder) => {
      if (this.#namesLeft < 0) return null;
      const path = resolve(folder, file.length > MAX_PATH ? "(text)" : file);
      const exact = namesOf(path);
      this.#namesLeft -= exact.length + 1;
      if (path.length > 2 * MAX_PATH) this.#namesLeft = -1;
      if (/^\/proc\/[^/]+\/(cwd|root|fd|task)\b/.test(path)) return null;
      const inProject = this.#project.every((name, at) => exact[at] === name);
      const names = namesOf(path.toLowerCase());
      return { names, own: withoutWorktree(inProject ? names.slice(this.#project.length) : names), inProject };
    });
  }
}

/** A file may also follow an option or a revision, as in `--out=FILE`, `-oFILE`, `--report=html:FILE` and `HEAD~1:FILE`. */
function spellingsOf(text: string): string[] {
  if (/^--(exclude|ignore)(-dir|-glob|-pattern)?=/.test(text)) return [text];
  const leads = [/^[\w.-]*[=:]/, /^[\w.~^@{}/=:-]*[=:]/, /^-\w+?(?=[./~].)/, /^-\w(?=\w)/];
  return [...new Set([text, ...leads.map((lead) => text.replace(lead, ""))])];
}

/** `.*` can be `..`, and nothing says what is above a glob or the home folder. */
function isPlaceable(file: string): boolean {
  if (file.includes(ANY_TEXT)) return false;
  // Too long for the system, but a program may shorten it first.
  if (file.length > MAX_PATH && (file.includes("/../") || file.replace(/\/(\.?\/)+/g, "/").length <= MAX_PATH))
    return false;
  if (isKnown(file) && !file.startsWith(HOME)) return true;
  return !file.split("/").some((name) => name.startsWith(".") && fits("..", name) !== "no");
}

/** Claude Code keeps its git worktrees in `.claude/worktrees`, and what is in them is no setting. */
function withoutWorktree(path: string[]): string[] {
  return path.length > 2 && path[0] === ".claude" && path[1] === "worktrees" ? path.slice(2) : path;
}

function resolve(folder: string, path: string): string {
  return posix.resolve(folder, path.replace(/^~(?=\/|$)/, `/${HOME}`));
}

function namesOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

function startsAt(start: number, patterns: string[], path: string[]): Truth {
  let truth: Truth = "yes";
  for (let at = 0; at < patterns.length && truth !== "no"; at++) {
    const [pattern, name] = [patterns[at] as string, path[start + at]];
    if (name === undefined || (name[0] === ANY_NAME && pattern[0] === ".")) return "no";
    const fit = fits(pattern, name);
    if (fit !== "yes") truth = fit;
  }
  return truth;
}
