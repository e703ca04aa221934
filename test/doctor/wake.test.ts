import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { wake } from "../../src/features/evals/doctor/wake.js";
import { sha256 } from "../../src/ledger/chain.js";
import { DAY, HOUR } from "../support/world.js";
import { clinic } from "./clinic.js";

it("wakes once for an orphaned, an empty and an unjudged cycle, and never for a missed threshold", async () => {
  const { rungs, doctor, policy, settings, tracker, advance, clock, models } = await clinic();
  const { bars, agents } = parse(policy);
  const judge = (family) => ({ provider: "openai", model: family, family, url: models.urls.openai });
  const text = stringify({
    bars: { ...bars, news: { scores: { tone: { mean: 4 } } } },
    agents: { ...agents, writer: { actions: { publish: { tools: ["publish"], effect: "reversible", bar: "news" } } } },
    judges: { one: judge("one"), two: judge("two") },
    evals: { stories: { agent: "writer", action: "publish", dials: { tone: { rubric: "Is it calm?" } } } },
  });
  await rungs.applyPolicy({ text });
  const begin = (cycle) => rungs.openEvalCycle({ eval: "stories", cycle, source: "file" });
  const score = async (label, items, judges_degraded = []) => {
    const { cycle, digest } = await begin(label);
    const [mean, share] = items > 0 ? [2, 0] : [null, null];
    const scores = [{ name: "tone", of: items, scored: items, failed: items, mean, share, missing: 0 }];
    const rest = { disputed: 0, cost: null, kept: [], known_failures: [], verdicts: [] };
    return rungs.recordEvalScores(cycle.id, {
      digest,
      items_digest: sha256(label),
      items,
      sampled: items,
      scores,
      judges_degraded,
      ...rest,
    });
  };
  await begin("ancient");
  advance(30 * DAY);
  await begin("orphan");
  await score("empty", 0);
  await score("keyless", 9, [{ judge: "one", asked: 9, failed: 9, cause: "missing_key" }]);
  await score("blip", 9, [{ judge: "one", asked: 9, failed: 1, cause: "timeout" }]);
  await score("spent", 9, [{ judge: "one", asked: 9, failed: 9, cause: "budget" }]);
  expect(await score("poor", 9)).toMatchObject({ status: "degraded" });
  advance(7 * HOUR);
  await begin("running");

  const woken = async () =>
    (await wake(rungs, doctor, settings, clock())).failures.map(({ status, failure }) => [
      status,
      failure.kind,
      failure.summary.split(" ")[1],
    ]);
  expect(await woken()).toEqual([
    ["filed", "orphaned_batch", "orphan"],
    ["filed", "empty_output", "empty"],
    ["filed", "judges_down", "keyless"],
  ]);
  expect(await woken()).toEqual([]);
  rmSync(settings.casebook, { recursive: true });
  expect((await woken()).map(([status]) => status)).toEqual(Array(3).fill("already_filed"));
  expect(tracker.issues).toHaveLength(3);
});
