// Stands in for Vitest's runner, so that one test can run again and again in a warm process. The assertions are Vitest's.
import { inspect } from "node:util";

export { expect, vi } from "vitest";

type Hook = () => unknown;
type Body = (...args: unknown[]) => unknown;
type Declare = (name: string, body: Body) => void;
export interface Test {
  name: string;
  source: string;
  run(): Promise<void>;
}

let suite = { names: [] as string[], tests: [] as Test[], afterEach: [] as Hook[] };
let cleanUps: Hook[] = [];

const context = {
  skip(): never {
    throw new Error("Skipped");
  },
};

export async function collect(file: string, load: Hook): Promise<Test[]> {
  suite = { names: [file], tests: [], afterEach: [] };
  await load();
  return suite.tests;
}

function withVariants(declare: Declare) {
  const forRows =
    (argumentsOf: (row: unknown, rows: unknown[]) => unknown[]) => (rows: unknown[]) => (name: string, body: Body) => {
      for (const [index, row] of rows.entries()) {
        const bound = () => body(...argumentsOf(row, rows));
        declare(`${name} #${index}`, Object.assign(bound, { toString: () => `${body} ${inspect(row, { depth: 6 })}` }));
      }
    };
  const runIf = (wanted: unknown): Declare => (wanted ? declare : () => undefined);
  return Object.assign(declare, {
    each: forRows((row, rows) => (rows.every(Array.isArray) ? (row as unknown[]) : [row])),
    for: forRows((row) => [row, context]),
    runIf,
    skipIf: (unwanted: unknown) => runIf(!unwanted),
  });
}

export const describe = withVariants((name, body) => {
  const outer = suite;
  suite = { ...outer, names: [...outer.names, name], afterEach: [...outer.afterEach] };
  body();
  suite = outer;
});

export const it = withVariants((name, body) => {
  const { names, tests, afterEach } = suite;
  async function run(): Promise<void> {
    const hooks: Hook[] = [];
    const failures: unknown[] = [];
    const attempt = async (step: Hook) => step();
    cleanUps = hooks;
    await attempt(() => body(context)).catch((error) => failures.push(error));
    for (const hook of [...afterEach, ...hooks.toReversed()])
      await attempt(hook).catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }
  tests.push({ name: [...names, name].join(" > "), source: `${body}`, run });
});

export const test = it;
export const afterEach = (hook: Hook) => void suite.afterEach.push(hook);
export const onTestFinished = (hook: Hook) => void cleanUps.push(hook);
export const TestRunner = { getCurrentTest: () => ({ context }) };
