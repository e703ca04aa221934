import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../src/index.js";
import { startModels } from "../support/models.js";
import { scratchFolder } from "../support/world.js";

const MAIN = fileURLToPath(new URL("../../examples/newsroom/main.ts", import.meta.url));
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

/** Away from tsconfig.json, `rungs` is the built package. The environment has no key but the test's own. */
async function newsroom(args = [], env = {}) {
  const cwd = scratchFolder();
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", TSX, MAIN, ...args, "out"], { cwd, env });
  return { stdout, db: join(cwd, "out/rungs.db") };
}

test("the same miss is reported on day 1 and blocks on day 5, as the manual shows", async () => {
  const { stdout, db } = await newsroom();
  const figures = "persona 4.22, groundedness 0.894, banned phrases 0, structure 100%\n  degraded: groundedness";
  expect(stdout).toContain(`day 1: ${figures}; groundedness is report-only; 50 published`);
  expect(stdout).toContain(`day 5: ${figures}; groundedness is blocking; publication blocked`);
  expect(stdout).toContain("0 published, 50 held for a person");
  const shown = readFileSync(new URL("../../docs/evals.md", import.meta.url), "utf8").split("$ npm run newsroom\n")[1];
  for (const part of shown.split("```")[0].split("…")) expect(stdout).toContain(part.trim());

  const rungs = await open({ db });
  onTestFinished(() => rungs.close());
  expect(await rungs.verify()).toMatchObject({ ok: true, receipts: 2 });
});

test("with a key, a model writes, and a phrase that it should not use degrades the cycle", async () => {
  const models = await startModels(({ user }) => ({ text: `As an AI, I report: ${user.split("\n")[1]}` }));
  onTestFinished(models.close);
  const { stdout } = await newsroom(["--real"], { OPENAI_API_KEY: "test", OPENAI_BASE_URL: models.urls.openai });
  expect(models.requests).toHaveLength(10);
  expect(stdout).toContain("degraded: banned phrases; groundedness is report-only; 10 published");
});
