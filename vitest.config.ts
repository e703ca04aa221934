import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { prebuiltSource } from "./test/support/prebuilt.js";
import { V8_FLAGS } from "./test/support/v8-flags.js";

/** One suite for `open` and `connect`, on SQLite and PostgreSQL. */
const CONTRACT = [
  "test/gate/*.test.ts",
  "test/ladder/{promotion,demotion,versions}.test.ts",
  "test/contract/*.test.ts",
];

/**
 * Rules more than storage or transport, and ten times slower over HTTP on PostgreSQL. `npm test` has them on SQLite, and
 * leaves this repeat to `npm run test:all`.
 */
const REPEATS = ["test/gate/{asking-again,checks,limits,verdicts}.test.ts", "test/ladder/{demotion,versions}.test.ts"];

/** Short files that take long. Vitest goes by size, and would leave them to run alone at the end. */
const SLOW =
  /(console\/\w+|cli\/demo|examples\/\w+|checkpoints\/recovery|server\/faults|ladder\/simulations|audit\/cli|trials\/resume)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ project, moduleId }: TestSpecification) =>
      project.name !== "parts" ? 0 : SLOW.test(moduleId) ? 1 : 2;
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

const contract = (door: string, store: string, overrides = {}) => ({
  extends: true as const,
  test: {
    name: `${door}-${store}`,
    include: CONTRACT,
    env: { RUNGS_TEST_DOOR: door, RUNGS_TEST_STORE: store },
    ...overrides,
  },
});

export default defineConfig({
  plugins: [prebuiltSource()],
  test: {
    globalSetup: "test/support/global-setup.ts",
    // Generous on purpose: no test measures time, and a busy machine must not fail one.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // No test replaces a module, so files can share what is loaded.
    isolate: false,
    execArgv: V8_FLAGS,
    sequence: { sequencer: SlowFirst },
    // One more than the cores, since many tests wait on a browser, a database or a child process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { extends: true, test: { name: "parts", include: ["test/**/*.test.ts"], exclude: CONTRACT } },
      contract("open", "sqlite"),
      contract("open", "postgres"),
      contract("connect", "sqlite"),
      contract("connect", "postgres", { exclude: REPEATS }),
      contract("connect", "postgres", { name: "connect-postgres-repeats", include: REPEATS }),
    ],
  },
});
