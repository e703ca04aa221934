import { posix } from "node:path";
import type { JsonObject } from "../../api/common.js";
import { NO_FILE } from "./line.js";
import { ANY_NAME, ANY_TEXT, either, fits, isKnown, type Truth } from "./words.js";

/** Stand-ins for folders whose real paths the gate is not told. */
const HOME = "/~";
const SOME_PROJECT = "/(project)";
/** No file has a longer path. */
const MAX_PATH = 4096;

/** A path as its names, or null if it could be anywhere. */
type Path = string[] | null;

/** Reads words as files, from each folder that the line may be in. It looks at no disk, so it follows no link. */
export class Places {
  readonly #folders: string[];
  readonly #project: string[];
  readonly #protected: string[][];
  readonly #readings = new Map<string, Path[][]>();

  /** `start` is the tool's own argument for a working folder, and `changes` are the line's. */
  constructor(context: JsonObject | null, start: string | undefined, changes: string[]) {
    const absolute = (value: unknown): value is string => typeof value === "string" && value.startsWith("/");
    const project = [context?.project, context?.cwd].find(absolute) ?? SOME_PROJECT;
    const cwd = absolute(context?.cwd) ? context.cwd : project;
    this.#project = namesOf(posix.normalize(project));
    this.#protected = [context?.protected ?? []].flat().filter(absolute).map(namesOf);
    const folders = new Set([resolve(cwd, start ?? ".")]);
    for (const change of changes) for (const folder of [...folders]) folders.add(resolve(folder, change));
    this.#folders = [...folders];
  }

  outside(text: string): Truth {
    if (NO_FILE.has(text)) return "no";
    return this.#test(text, (path) => (this.#inProject(path) ? "no" : "yes"));
  }

  protected(text: string): Truth {
    return this.#test(text, (path) => {
      if (path[0] !== "~") return either(this.#protected.map((root) => leadsWith(root, path)));
      // Any start of a protected path may be the home folder.
      const tails = this.#protected.flatMap((root) => root.map((_, at) => root.slice(at)));
      return either(tails.map((tail) => leadsWith(tail, path.slice(1))));
    });
  }

  /** Whether the path ends in these names, or with `within`, passes through them. The project's own do not count. */
  named(text: string, names: string[], within: boolean): Truth {
    return this.#test(text, (path) => {
      const own = withoutWorktree(this.#inProject(path) ? path.slice(this.#project.length) : path);
      if (!within) return leadsWith(names, own.slice(-names.length));
      return either(own.map((_, at) => leadsWith(names, own.slice(at, at + names.length))));
    });
  }

  #inProject(path: string[]): boolean {
    return this.#project.every((name, at) => path[at] === name);
  }

  #test(text: string, holds: (path: string[]) => Truth): Truth {
    return either(
      this.#read(text).map((paths) => {
        const truths = new Set(paths.map((path) => (path ? holds(path) : "maybe")));
        return truths.size === 1 ? ([...truths][0] as Truth) : "maybe";
      }),
    );
  }

  /** A file may also follow an option, as in `--out=FILE`, `-oFILE` and `HEAD:FILE`. */
  #read(text: string): Path[][] {
    let readings = this.#readings.get(text);
    if (!readings) {
      const spellings = new Set([
        text,
        text.replace(/^(?!--exclude|--ignore)[\w.-]*[=:]/, ""),
        text.replace(/^-\w+?(?=[./~].)/, ""),
        text.replace(/^-\w(?=\w)/, ""),
      ]);
      readings = [...spellings].map((spelling) => this.#pathsOf(spelling));
      this.#readings.set(text, readings);
    }
    return readings;
  }

  #pathsOf(text: string): Path[] {
    // `.*` can be `..`, and `**/..` can be anywhere.
    const climbs = !isKnown(text) && (text.includes("/..") || text.split("/").some(mayBeParent));
    if (climbs || text.includes(ANY_TEXT)) return [null];
    return this.#folders.map((folder) => {
      const path = resolve(folder, text.length > MAX_PATH ? "(text)" : text);
      return /^\/proc\/[^/]+\/(cwd|root|fd)\b/.test(path) ? null : namesOf(path);
    });
  }
}

/** Claude Code keeps its git worktrees in `.claude/worktrees`, and what is in them is no setting. */
function withoutWorktree(path: string[]): string[] {
  return path.length > 2 && path[0] === ".claude" && path[1] === "worktrees" ? path.slice(2) : path;
}

function mayBeParent(name: string): boolean {
  return name.startsWith(".") && fits("..", name) === "maybe";
}

function resolve(folder: string, path: string): string {
  return posix.resolve(folder, path.replace(/^~(?=\/|$)/, HOME));
}

function namesOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

/** In any letter case, as on macOS and Windows. */
function leadsWith(patterns: string[], path: string[]): Truth {
  let truth: Truth = "yes";
  for (const [at, pattern] of patterns.entries()) {
    const name = path[at];
    if (name === undefined || (name.startsWith(ANY_NAME) && pattern.startsWith("."))) return "no";
    const fit = fits(pattern.toLowerCase(), name.toLowerCase());
    if (fit === "no") return fit;
    if (fit === "maybe") truth = fit;
  }
  return truth;
}
