// npm run mutate -- [--sample N] [--seed N] [--budget SECONDS] [--resume] [PATH...]
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "./bundle.js";
import { cover, type Findings, hunter } from "./hunt.js";
import { digest, type Mutant, mutate } from "./mutants.js";
import { Runner } from "./runner.js";

const BAR = 0.85;
const FOLDERS = ["src/gate", "src/ladder", "src/stats"];
/** The tests that use those folders in process. */
const TESTS = [
  "test/{gate,ladder,rules,stats,promises,contract,checkpoints,evals,oversight,planning,horizon,calibrate,replay}/*.test.ts",
  "test/{board/statistics,board/ledger/auditor,shell/strictest,ledger/verify,ledger/format-1}.test.ts",
];
const CACHE = resolve("node_modules/.cache/mutate");
const FINDINGS = join(CACHE, "findings.json");

const { values, positionals } = parseArgs({
  options: {
    sample: { type: "string", default: "Infinity" },
    seed: { type: "string", default: "1" },
    budget: { type: "string", default: "Infinity" },
    resume: { type: "boolean" },
  },
  allowPositionals: true,
});
if (![values.sample, values.budget].every((value) => Number(value) > 0)) {
  console.error("Usage: npm run mutate -- [--sample N] [--seed N] [--budget SECONDS] [--resume] [PATH...]");
  process.exit(2);
}

mkdirSync(CACHE, { recursive: true });
const { mutants, sources } = await mutate(globSync(FOLDERS.map((folder) => `${folder}/**/*.ts`)).sort(), CACHE);
const chosen = mutants
  .map((mutant, id) => ({ ...mutant, id, lot: digest(values.seed, mutant.key) }))
  .filter(({ file }) => positionals.length === 0 || positionals.some((path) => file.startsWith(path)))
  .sort((one, other) => (one.lot < other.lot ? -1 : 1))
  .slice(0, Number(values.sample));
const bundled = join(CACHE, "tests.mjs");
await bundle(globSync(TESTS).sort(), sources, bundled);

const findings: Findings =
  values.resume && existsSync(FINDINGS) ? JSON.parse(readFileSync(FINDINGS, "utf8")) : { tests: {}, fates: {} };
const scratch = mkdtempSync(join(tmpdir(), "rungs-mutate-"));
const runner = new Runner([bundled, `${mutants.length}`], scratch);
const save = () => writeFileSync(FINDINGS, JSON.stringify(findings));
process.once("exit", () => {
  runner.stop();
  save();
  rmSync(scratch, { recursive: true, force: true });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

const onLoad = await cover(runner, mutants, findings);
const tests = Object.values(findings.tests);
for (const { name, failure } of tests) if (failure) console.error(`Left out: ${name}: ${failure.split("\n")[0]}`);
console.error(`${chosen.length} of ${mutants.length} mutants, ${tests.filter(({ failure }) => !failure).length} tests`);

const hunt = hunter(mutants, onLoad, findings, Number(values.budget) * 1000);
const isDead = ({ key }: Mutant) => findings.fates[key]?.killer !== undefined;
for (const [index, { id }] of chosen.entries()) {
  await hunt(runner, id);
  if ((index + 1) % 100 !== 0) continue;
  save();
  console.error(`${index + 1} tried, ${chosen.slice(0, index + 1).filter(isDead).length} dead`);
}

const brief = (code: string) => code.replace(/\s+/g, " ").slice(0, 100);
for (const mutant of chosen.toSorted((one, other) => one.id - other.id)) {
  if (!isDead(mutant))
    console.log(`${mutant.file}:${mutant.line}  ${brief(mutant.original)}  →  ${brief(mutant.replacement)}`);
}
function score(some: Mutant[]) {
  const dead = some.filter(isDead).length;
  const timedOut = some.filter(({ key }) => findings.fates[key]?.timedOut).length;
  return { mutants: some.length, dead, "by time-out": timedOut, "%": Number(((100 * dead) / some.length).toFixed(1)) };
}
const byFolder = Map.groupBy(chosen, ({ file }) => FOLDERS.find((folder) => file.startsWith(folder)));
console.table(Object.fromEntries([...byFolder, ["all", chosen] as const].map(([name, some]) => [name, score(some)])));
process.exit([...byFolder.values()].every((some) => some.filter(isDead).length >= BAR * some.length) ? 0 : 1);
