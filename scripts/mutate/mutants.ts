import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const STRYKER = "@stryker-mutator/instrumenter";
const VERSION = "10.1.1";

export interface Mutant {
  /** Stays the same when other lines of the file change. */
  key: string;
  file: string;
  line: number;
  original: string;
  replacement: string;
}

type Position = { line: number; column: number };
interface Instrumented {
  files: [{ content: string }];
  mutants: { location: { start: Position; end: Position }; replacement: string }[];
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);
}

/** Every mutant that Stryker makes of the files, and each file's text with a switch for each of its mutants. */
export async function mutate(files: string[], cache: string) {
  const mutants: Mutant[] = [];
  const sources = new Map<string, string>();
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    const made = await instrument(file, source, cache);
    const first = mutants.length;
    // The same switches as Stryker's, by number: its own helpers would make hot loops many times slower.
    const switched = made.files[0].content
      .replace(/stryMutAct_9fa48\("(\d+)"\)/g, (_, id) => `isMutant(${first + Number(id)})`)
      .replace(/stryCov_9fa48\("[^)]*\)/g, "0");
    sources.set(file, switched);
    mutants.push(...describe(file, source, made));
  }
  return { mutants, sources };
}

function describe(file: string, source: string, { mutants }: Instrumented): Mutant[] {
  const lines = source.split("\n");
  const seen = new Map<string, number>();
  return mutants.map(({ location: { start, end }, replacement }) => {
    const spanned = lines.slice(start.line, end.line + 1);
    const original = spanned
      .with(-1, lines[end.line]?.slice(0, end.column) ?? "")
      .join("\n")
      .slice(start.column);
    const place = digest(file, spanned, start.column, original, replacement);
    seen.set(place, (seen.get(place) ?? 0) + 1);
    return { key: digest(place, seen.get(place)), file, line: start.line + 1, original, replacement };
  });
}

async function instrument(name: string, content: string, cache: string): Promise<Instrumented> {
  const kept = join(cache, `${digest(VERSION, name, content)}.json`);
  if (existsSync(kept)) return JSON.parse(readFileSync(kept, "utf8"));
  const { Instrumenter } = await stryker(join(cache, `stryker-${VERSION}`));
  const quiet = { debug() {}, info() {}, warn: console.warn, isDebugEnabled: () => false };
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const made = await new Instrumenter(quiet).instrument([{ name, content, mutate: true }], options);
  writeFileSync(kept, JSON.stringify(made));
  return made;
}

function stryker(folder: string) {
  if (!existsSync(join(folder, "package-lock.json"))) {
    const install = ["install", "--prefix", folder, "--ignore-scripts", `${STRYKER}@${VERSION}`];
    execFileSync("npm", install, { stdio: "inherit" });
  }
  return import(pathToFileURL(createRequire(join(folder, "package.json")).resolve(STRYKER)).href);
}
