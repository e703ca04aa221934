// Runs one test at a time, with at most one mutant switched on.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import type { Test } from "./collector.js";

export interface Request {
  /** Without one, the answer lists the tests. */
  test?: string;
  mutant?: number;
  /** Evaluate the modules anew, for a mutant that is reached while they load. */
  reload?: boolean;
}
export interface Answer {
  failure?: string;
  /** The mutants whose code ran. */
  reached: number[];
  ms: number;
  tests?: Omit<Test, "run">[];
}

const [bundle = "", count] = process.argv.slice(2);
const reached = new Uint8Array(Number(count));
let active = -1;
Object.assign(globalThis, {
  isMutant(id: number): boolean {
    reached[id] = 1;
    return id === active;
  },
});

// Another process would not hold the mutant, so a test that starts one fails at once and is left out.
for (const name of ["spawn", "spawnSync", "fork", "execFile", "execFileSync"]) {
  Reflect.set(childProcess, name, () => {
    throw new Error("Starts a process");
  });
}
syncBuiltinESMExports();
fc.configureGlobal({ endOnFailure: true });
// Such an error may be left over from an earlier mutant, so it kills none.
process.on("uncaughtException", () => undefined);
process.on("disconnect", () => process.exit());

const loaded = new Map<number, ReturnType<typeof load>>();

async function load(mutant: number) {
  const { collect, files } = await import(`${pathToFileURL(bundle)}?${mutant}`);
  const byFile = new Map<string, Test[]>();
  async function testsOf(file: string): Promise<Test[]> {
    const tests = byFile.get(file) ?? (await collect(file, files[file]));
    byFile.set(file, tests);
    return tests;
  }
  return { files: Object.keys(files), testsOf };
}

async function serve({ test, mutant = -1, reload }: Request): Promise<Pick<Answer, "tests">> {
  active = mutant;
  const copy = reload ? mutant : -1;
  const loading = loaded.get(copy) ?? load(copy);
  loaded.set(copy, loading);
  const { files, testsOf } = await loading;
  if (test === undefined) {
    const tests: Test[] = [];
    for (const file of files) tests.push(...(await testsOf(file)));
    return { tests };
  }
  const tests = await testsOf(test.split(" > ")[0] ?? "");
  for (const { run } of tests.filter(({ name }) => name === test)) await run();
  return {};
}

process.on("message", async (request: Request) => {
  reached.fill(0);
  const [cpu, idle] = [process.cpuUsage(), performance.nodeTiming.idleTime];
  const result = await serve(request).catch((error) => ({ failure: `${error}`.slice(0, 200) }));
  active = -1;
  const { user, system } = process.cpuUsage(cpu);
  const ms = Math.ceil((user + system) / 1000 + performance.nodeTiming.idleTime - idle);
  const ids = request.mutant === undefined ? [...reached.keys()].filter((id) => reached[id]) : [];
  process.send?.({ ...result, ms, reached: ids } satisfies Answer);
});
