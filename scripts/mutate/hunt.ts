import { digest, type Mutant } from "./mutants.js";
import type { Runner } from "./runner.js";

const DRY_LIMIT_MS = 60_000;
const NEAR_LINES = 8;

/** What a test does with no mutant on. */
export interface Coverage {
  name: string;
  ms: number;
  reached: string[];
  failure?: string;
}
export interface Fate {
  killer?: string;
  timedOut?: true;
  /** The tests that it has survived. */
  tried: string[];
}
/** All that a run has learned, by the keys of tests and mutants. */
export interface Findings {
  tests: Record<string, Coverage>;
  fates: Record<string, Fate>;
}

/** Runs each test that the findings lack, and drops those that are gone or changed with their kills. */
export async function cover(runner: Runner, mutants: Mutant[], findings: Findings): Promise<Set<number>> {
  const { tests = [], reached: onLoad } = await runner.start();
  // The bundler numbers names that clash, and renumbers them as files come and go.
  const keyed = new Map(tests.map(({ name, source }) => [digest(name, source.replace(/(?<=[a-z_])\d+/gi, "")), name]));
  for (const key of Object.keys(findings.tests)) if (!keyed.has(key)) delete findings.tests[key];
  for (const fate of Object.values(findings.fates)) {
    if (fate.killer && !keyed.has(fate.killer)) fate.killer = fate.timedOut = undefined;
  }
  for (const [key, name] of keyed) {
    if (findings.tests[key]) continue;
    const { ms, reached, failure } = await runner.run({ test: name }, DRY_LIMIT_MS);
    findings.tests[key] = { name, ms, failure, reached: reached.map((id) => (mutants[id] as Mutant).key) };
  }
  return new Set(onLoad);
}

/** Returns the function that tries tests on a mutant, likeliest and cheapest first, until one fails or the budget is spent. */
export function hunter(mutants: Mutant[], onLoad: Set<number>, findings: Findings, budgetMs: number) {
  const tests = Object.entries(findings.tests)
    .filter(([, { failure }]) => !failure)
    .map(([key, test]) => ({ ...test, key, reached: new Set(test.reached) }));
  const byFile = Map.groupBy(mutants, ({ file }) => file);

  function candidates(mutant: Mutant, reload: boolean) {
    const neighbours = byFile.get(mutant.file) ?? [];
    const promise = new Map<string | undefined, number>();
    for (const { key, line } of neighbours) {
      const killer = findings.fates[key]?.killer;
      promise.set(killer, (promise.get(killer) ?? 0) + (Math.abs(line - mutant.line) <= NEAR_LINES ? 20 : 2));
    }
    const worth = ({ key, reached, ms }: (typeof tests)[number]) => {
      const share = neighbours.filter((each) => reached.has(each.key)).length / neighbours.length;
      return (0.1 + share ** 2 + (promise.get(key) ?? 0)) / (ms + 10);
    };
    const tried = new Set(findings.fates[mutant.key]?.tried);
    return tests
      .filter(({ key, reached }) => !tried.has(key) && (reload || reached.has(mutant.key)))
      .map((test) => ({ ...test, worth: worth(test) }))
      .sort((one, other) => other.worth - one.worth);
  }

  return async (runner: Runner, id: number): Promise<void> => {
    const mutant = mutants[id] as Mutant;
    findings.fates[mutant.key] ??= { tried: [] };
    const fate = findings.fates[mutant.key] as Fate;
    if (fate.killer) return;
    const reload = onLoad.has(id);
    let spent = 0;
    for (const test of candidates(mutant, reload)) {
      if (spent > budgetMs) return;
      const limit = 5 * test.ms + 5000;
      const { failure, timedOut, ms } = await runner.run({ test: test.name, mutant: id, reload }, limit);
      spent += ms;
      if (!failure) fate.tried.push(test.key);
      // A kill counts only if the test passes straight afterwards without the mutant.
      else if ((await runner.run({ test: test.name }, limit)).failure) runner.stop();
      else return void Object.assign(fate, { killer: test.key, timedOut, tried: [] });
    }
  };
}
