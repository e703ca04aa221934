// Stands in for Vitest's runner, so that a test can run thousands of times in one process. The assertions are Vitest's.
export { expect } from "vitest";

type Body = (...args: unknown[]) => unknown;

let tests: Body[] = [];

export async function collect(load: () => Promise<unknown>): Promise<Body[]> {
  tests = [];
  await load();
  return tests;
}

function withEach(declare: (name: string, body: Body) => unknown) {
  const each = (rows: unknown[]) => (name: string, body: Body) => {
    const spread = rows.every(Array.isArray);
    for (const row of rows) declare(name, () => (spread ? body(...(row as unknown[])) : body(row)));
  };
  return Object.assign(declare, { each });
}

export const describe = withEach((_, body) => body());
export const it = withEach((_, body) => tests.push(body));
