import type { Suite } from "./bundle.js";

export type Fate = "failed" | "ran on" | "survived";

interface Test {
  file: number;
  index: number;
  /** With no mutant on: the mutants whose code it ran, loading included, and how many switches it passed. */
  reached: Uint8Array;
  steps: number;
}

/** Endless loops are caught by counting and not by a clock, so that a busy machine kills no mutant. */
const mostSteps = ({ steps }: Test): number => 20 * steps + 10_000_000;

/** Runs every test once as it is, and returns the function that tries on a mutant each test that reaches it. */
export async function hunter(freshSuite: () => Suite, mutants: number): Promise<(id: number) => Promise<Fate>> {
  const now = { mutant: -1, steps: 0, limit: Infinity, reached: new Uint8Array(mutants) };
  Object.assign(globalThis, {
    isMutant(id: number): boolean {
      if (++now.steps > now.limit) throw new Error("Too many steps");
      now.reached[id] = 1;
      return id === now.mutant;
    },
  });

  function freshRunner() {
    const suite = freshSuite();
    const loaded = new Map<number, (() => unknown)[]>();
    return async ({ file, index }: Pick<Test, "file" | "index">): Promise<void> => {
      now.steps = 0;
      if (!loaded.has(file)) loaded.set(file, (await suite[file]?.()) ?? []);
      await loaded.get(file)?.[index]?.();
    };
  }

  const tests: Test[] = [];
  for (const [file, load] of freshSuite().entries()) {
    for (const index of (await load()).keys()) {
      const reached = new Uint8Array(mutants);
      now.reached = reached;
      await freshRunner()({ file, index });
      tests.push({ file, index, reached, steps: now.steps });
      now.reached = new Uint8Array(mutants);
    }
  }
  tests.sort((one, other) => one.steps - other.steps);

  return async (id) => {
    now.mutant = id;
    const run = freshRunner();
    for (const test of tests.filter(({ reached }) => reached[id])) {
      now.limit = mostSteps(test);
      try {
        await run(test);
      } catch {
        // Neighbouring mutants tend to die of the same test.
        tests.unshift(...tests.splice(tests.indexOf(test), 1));
        return now.steps > now.limit ? "ran on" : "failed";
      }
    }
    return "survived";
  };
}
