import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { versionOf } from "../../src/features/evals/doctor/diagnose.js";
import { fitsContext } from "../../src/features/evals/doctor/diff.js";
import { mark } from "../../src/features/evals/doctor/mark.js";
import { rerun } from "../../src/features/evals/doctor/rerun.js";
import { DAY, expectSound } from "../support/world.js";
import { clinic, DIAGNOSIS, DIFF } from "./clinic.js";

it("only reports until it is marked right over two cycles, then proposes a diff and changes no file", async () => {
  const { rungs, settings, fail, advance, tracker, models, dir } = await clinic();
  const promotion = { agent: "doctor", action: "diff.propose", version: versionOf(settings) };
  const rightOnes = async (from, to) => {
    for (let serial = from; serial < to; serial++) {
      const { decision, ...treatment } = await fail(`run ${serial}`);
      expect(treatment).toMatchObject({ status: "filed", diagnosis: DIAGNOSIS, diff: null });
      await mark(rungs, settings, decision, { right: true });
    }
  };
  await rightOnes(0, 19);
  advance(3 * DAY);
  await expect(rungs.promote(promotion)).rejects.toMatchObject({ code: "not_earned" });
  await rightOnes(19, 20);
  advance(2 * DAY);
  expect(models.requests).toHaveLength(20);
  expect(await rungs.promote(promotion)).toMatchObject({ from: "shadow", to: "advisory", basis: "earned" });

  const proposed = await fail("after");
  expect(proposed.diff).toBe(DIFF);
  expect(tracker.issues.map(({ body }) => body.includes("    +bucket: prod"))).toEqual([
    ...Array(20).fill(false),
    true,
  ]);
  await mark(rungs, settings, proposed.decision, { right: true });
  expect((await rungs.getDecision(proposed.decision)).state).toBe("approved");
  expect(readFileSync(join(dir, "pipeline.yaml"), "utf8")).toBe("bucket: prodd\n");
  expect(models.requests.filter(({ body }) => "tools" in body)).toEqual([]);

  const otherModel = { ...settings, model: { ...settings.model, model: "other" } };
  const otherCauses = { ...settings, causes: { ...settings.causes, disk_full: "No room." } };
  for (const [at, changed] of [otherModel, otherCauses].entries())
    expect(await fail(`changed ${at}`, undefined, changed)).toMatchObject({ status: "filed", diff: null });
  await expectSound(rungs);
});

it("loses the right to propose when its diagnoses go wrong", async () => {
  const { rungs, settings, fail } = await clinic();
  await fail("first");
  await rungs.promote({
    agent: "doctor",
    action: "diff.propose",
    version: versionOf(settings),
    grant: true,
    to: "advisory",
    reason: "Trial",
  });
  const diffs = [];
  for (let serial = 0; serial < 7; serial++) {
    const { decision, diff } = await fail(`run ${serial}`);
    diffs.push(diff);
    await mark(rungs, settings, decision, { right: false, cause: "rate_limit" });
  }
  expect([diffs[0], diffs.at(-1)]).toEqual([DIFF, null]);
});

it("is marked by someone else, on any machine, and the case gets its cause", async () => {
  const { rungs, doctor, settings, fail } = await clinic({ door: "connect" });
  const { decision, failure } = await fail("one");
  for (const self of [doctor, rungs.as({ name: "doctor", role: "reviewer" })])
    await expect(mark(self, settings, decision, { right: true })).rejects.toMatchObject({ code: "forbidden" });
  const refusal = (given) => mark(rungs, settings, failure.id, given).catch(({ message }) => message);
  expect(await refusal({ right: false })).toMatch(/Give the true cause/);
  expect(await refusal({ right: false, cause: "config" })).toMatch(/cannot be wrong/);
  expect(await refusal({ right: false, cause: "rate_limt" })).toMatch(/Did you mean "rate_limit"/);
  expect((await rungs.getDecision(decision)).evidence).toMatchObject({ picked: true, good: null });

  rmSync(settings.casebook, { recursive: true });
  const marked = await mark(rungs, settings, decision, { right: false, cause: "Rate limit" });
  expect((await rungs.getDecision(decision)).evidence.good).toBe(false);
  expect(parse(readFileSync(marked.case, "utf8"))).toMatchObject({
    origin: "real",
    cause: "rate_limit",
    context: { "file pipeline.yaml": "bucket: prodd\n" },
  });
});

it("reruns real and synthetic cases apart, finds the pair that flickers, and adds no evidence", async () => {
  const { rungs, settings, fail, script, diagnoses } = await clinic();
  await mark(rungs, settings, (await fail("marked")).decision, { right: true });
  await fail("unmarked");
  let turn = 0;
  script.diagnose = ({ user }) => {
    const { context } = JSON.parse(user);
    if (user.includes("Aborting")) return { fault: "refused" };
    const flickering = user.includes("key version 7") && ["revoked_key", "secret_rotation"][turn++ % 2];
    return { json: { ...DIAGNOSIS, cause: flickering || "config", evidence: [context.failure] } };
  };
  const { real, synthetic, faults } = await rerun(settings, 4);
  expect(real).toMatchObject({ right: 4, answered: 4, unmarked: 1, unanswered: 0, flickers: [] });
  expect(synthetic).toMatchObject({ right: 6, answered: 36, unmarked: 0, unanswered: 4 });
  expect(synthetic.flickers).toEqual([
    { causes: ["revoked_key", "secret_rotation"], cases: ["synthetic/secret_rotation.yaml"] },
  ]);
  expect(faults).toEqual([expect.stringMatching(/^refused/)]);
  expect(await diagnoses()).toHaveLength(2);
});

it.each([
  ["a plain one", DIFF, true],
  ["git's headers", `diff --git a/pipeline.yaml b/pipeline.yaml\nindex 1..2\n${DIFF}`, true],
  ["prose", "Change the bucket.\n", false],
  ["a stripped secret", DIFF.replace("+bucket: prod", "+key: [redacted]"), false],
  ["a file that it was not shown", DIFF.replaceAll("pipeline.yaml", "../.bashrc"), false],
  ["lines that are not there", DIFF.replace("-bucket: prodd", "-region: eu"), false],
  ["a new file after it", `${DIFF}--- /dev/null\n+++ b/run.sh\n@@ -0,0 +1 @@\n+echo\n`, false],
])("checks a diff: %s", (_, diff, fits) => {
  expect(fitsContext(diff, { "file pipeline.yaml": "bucket: prodd\n" })).toBe(fits);
});
