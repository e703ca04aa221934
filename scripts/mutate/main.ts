// npm run mutate -- [FOLDER...]: lists the mutants that survive, and exits 1 if too few die in any folder.
import { mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundle } from "./bundle.js";
import { hunter } from "./hunt.js";
import { describeMutant, mutate } from "./mutants.js";

const BAR = 85;
const FOLDERS = ["src/gate", "src/ladder", "src/stats"];
const TESTS = ["test/rules", "test/stats"];
const CACHE = resolve("node_modules/.cache/mutate");

const asked = process.argv.slice(2);
if (Number.parseInt(process.versions.node, 10) < 22 || !asked.every((folder) => FOLDERS.includes(folder))) {
  console.error(`Usage, on Node 22 or later: npm run mutate -- ${FOLDERS.map((folder) => `[${folder}]`).join(" ")}`);
  process.exit(2);
}

const filesIn = (folders: string[], ending: string): string[] =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .filter((file) => file.endsWith(ending))
    .sort();

mkdirSync(CACHE, { recursive: true });
const folders = asked.length > 0 ? asked : FOLDERS;
const { mutants, sources } = await mutate(filesIn(folders, ".ts"), CACHE);
const freshSuite = await bundle(filesIn(TESTS, ".test.ts"), sources, join(CACHE, "tests.mjs"));
const hunt = await hunter(freshSuite, mutants.length);

const scores = [];
for (const folder of folders) {
  const fates = { failed: 0, "ran on": 0, survived: 0 };
  const own = [...mutants.entries()].filter(([, { fileName }]) => fileName.startsWith(folder));
  for (const [id, mutant] of own) {
    const fate = await hunt(id);
    fates[fate]++;
    if (fate === "survived") console.log(describeMutant(mutant));
  }
  const dead = 100 * (1 - fates.survived / own.length);
  if (dead < BAR) process.exitCode = 1;
  scores.push({ folder, mutants: own.length, ...fates, "% dead": Number(dead.toFixed(1)) });
}
console.table(scores);
