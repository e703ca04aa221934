import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { read, readPaths, refusalOf, written } from "./files.js";
import { terminalBench } from "./samples.js";

it("takes a trial that was not graded for an errored one", async () => {
  expect((await read(terminalBench("a", true, false, null))).trials).toMatchObject([
    { task: "fix-git", trial: "fix-git.1-of-3.a", outcome: "good", latency_ms: 3000, records_calls: false },
    { outcome: "bad", defect: "failed_tests", note: "Failed: test_log." },
    { outcome: "error", defect: "test_timeout" },
  ]);
});

it("pools repeats from several files, and refuses a trial that is in two", async () => {
  const { overall } = await workspace().json(
    "board",
    ...written(terminalBench("a", true, null), terminalBench("b", true)),
  );
  expect(overall).toMatchObject({ tasks: 1, trials: 3, good: 2, errored: 1 });
  expect(await refusalOf(terminalBench("a", true), terminalBench("a", true, false))).toContain("is also at results[0]");
});

it("takes the agent and the model from run_metadata.json beside the results", async () => {
  const [path] = written(terminalBench("a", true));
  const run = { agent_name: "terminus", model_name: "model-a", dataset_name: "core" };
  writeFileSync(join(dirname(path), "run_metadata.json"), JSON.stringify(run));
  expect((await readPaths(path)).trials).toMatchObject([
    { system: { agent: "terminus", model: "model-a" }, suite: "core" },
  ]);
});
