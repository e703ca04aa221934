import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";

it("records a file's tool spans once", async ({ skip }) => {
  const file = sharedData("traces/agentevals-tempo_export_with_batches.json") ?? skip(WITHOUT_DATA);
  const cli = workspace();
  cli.write(
    "rungs.yaml",
    'version: 1\nagents: { bot: { mode: observe, actions: { all: { tools: ["*"], effect: read } } } }',
  );
  await cli.text("apply");
  expect(await cli.json("import-spans", file, "--agent", "bot")).toMatchObject({ observed: 1, rejected: 0 });
  expect(await cli.text("import-spans", file, "--agent", "bot")).toContain(
    "Recorded 0 calls and 0 outcomes. Known already: 1.",
  );
  expect(await cli.refusal("import-spans", "rungs.yaml")).toContain("neither JSON");
});

it("does not write to a local ledger while RUNGS_URL names a server", async () => {
  const { code, stderr } = await workspace().run(["import-spans", "spans.json"], {
    env: { RUNGS_URL: "http://127.0.0.1:1" },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining("POST /v1/traces")]);
});
