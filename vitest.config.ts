import { defineConfig } from "vitest/config";
import { prebuiltSource } from "./test/support/prebuilt.js";

/** One suite for `open` and `connect`, on SQLite and PostgreSQL. */
const CONTRACT = [
  "test/gate/*.test.ts",
  "test/ladder/{promotion,demotion,versions}.test.ts",
  "test/contract/*.test.ts",
];

const contract = (door: string, store: string) => ({
  extends: true as const,
  test: { name: `${door}-${store}`, include: CONTRACT, env: { RUNGS_TEST_DOOR: door, RUNGS_TEST_STORE: store } },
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
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "parts", include: ["test/**/*.test.ts"], exclude: CONTRACT } },
      ...["open", "connect"].flatMap((door) => ["sqlite", "postgres"].map((store) => contract(door, store))),
    ],
  },
});
