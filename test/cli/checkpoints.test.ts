import { join } from "node:path";
import { expect, it } from "vitest";
import { booking, failing, hotel, segment } from "../checkpoints/helpers.js";
import { workspace } from "../support/cli.js";

it("shows whoever is handed a run how far it got, and what still stands", async () => {
  const cli = workspace();
  const { run, rungs } = await hotel({}, { db: join(cli.dir, ".rungs/rungs.db") });
  const note = segment("note", async ({ call, state }) => (await call("note", {})) ?? state, failing("Bad\u001b[2J"));
  const { effects } = await run([booking("rooms", ["a"]), note, booking("more", ["b"])], { tries: 1 });

  const shown = await cli.text("checkpointed-runs", "trip");
  expect(shown).toMatch(/gave up at segment 2 of 3.*passed +rooms.*failed +note.*not done +more.*\["a!"\]/s);
  expect(shown).toMatch(/slip: Bad.*steps 2 of 10,000.*1 standing, 1 undone.*book +undone.*note +stands/s);
  expect(shown).not.toContain("\u001b");
  expect(await cli.json("checkpointed-runs", "trip")).toEqual(await rungs.getCheckpointedRun("support", "trip"));
  expect(await cli.text("checkpointed-runs")).toMatch(/trip +support +gave up +1 of 3/);
  expect(await cli.text("checkpointed-runs", "--open")).toContain("no open checkpointed run");
  expect(await cli.refusal("checkpointed-runs", "trap")).toContain("no checkpointed run trap");
  expect(await cli.text("handoffs")).toMatch(
    new RegExp(`Still stands +${effects[1].decision}\\n[^]*See +rungs checkpointed-runs trip --agent support`),
  );
});
