import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const STRYKER = "@stryker-mutator/instrumenter";
const VERSION = "10.1.1";

type Position = { line: number; column: number };
export interface Mutant {
  id: string;
  fileName: string;
  location: { start: Position; end: Position };
  replacement: string;
}
interface Instrumented {
  files: { name: string; content: string }[];
  mutants: Mutant[];
}

/** Every mutant that Stryker makes of the files, and each file's text with a switch for each of its mutants. */
export async function mutate(names: string[], cache: string) {
  const { Instrumenter } = await stryker(join(cache, `stryker-${VERSION}`));
  const quiet = { debug() {}, info() {}, warn: console.warn, isDebugEnabled: () => false };
  const { files, mutants }: Instrumented = await new Instrumenter(quiet).instrument(
    names.map((name) => ({ name, content: readFileSync(name, "utf8"), mutate: true })),
    { plugins: null, excludedMutations: [], ignorers: [] },
  );
  // Stryker's ids have gaps, and its own helpers would make hot loops many times slower.
  const positions = new Map(mutants.map(({ id }, position) => [id, position]));
  const switched = (content: string): string =>
    content
      .replace(/stryMutAct_9fa48\("(\d+)"\)/g, (_, id) => `isMutant(${positions.get(id)})`)
      .replace(/stryCov_9fa48\("[^)]*\)/g, "0");
  return { mutants, sources: new Map(files.map(({ name, content }) => [name, switched(content)])) };
}

export function describeMutant({ fileName, location: { start, end }, replacement }: Mutant): string {
  const line = readFileSync(fileName, "utf8").split("\n")[start.line] ?? "";
  const original = line.slice(start.column, end.line === start.line ? end.column : undefined);
  const brief = (code: string): string => code.replace(/\s+/g, " ").slice(0, 70);
  return `${fileName}:${start.line + 1}  ${brief(original)}  →  ${brief(replacement)}`;
}

/** Stryker needs Node 22 and is large, so it is installed on first use and is no dependency. */
function stryker(folder: string) {
  if (!existsSync(join(folder, "package-lock.json"))) {
    const install = ["install", "--prefix", folder, "--ignore-scripts", `${STRYKER}@${VERSION}`];
    execFileSync("npm", install, { stdio: "inherit" });
  }
  return import(pathToFileURL(createRequire(join(folder, "package.json")).resolve(STRYKER)).href);
}
