import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: [{ find: /^rungs$/, replacement: fileURLToPath(new URL("src/index.ts", import.meta.url)) }] },
  test: {
    include: ["test/**/*.test.ts"],
    // Generous on purpose: no test measures time, and a busy machine must not fail one.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
