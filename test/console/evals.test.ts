import { expect, it } from "vitest";
import { policyText, QUICK_BAR } from "../support/world.js";
import { useDesks } from "./desk.js";
import { challenged, evalsText, MARKUP, SCORES, scoreCycle } from "./scored.js";

const desk = useDesks();

it("hides the judges' scores until an item is labelled by keyboard, and keeps markup as text", async () => {
  const { rungs, signIn } = await desk(null);
  await rungs.applyPolicy({ text: policyText({ bar: { ...QUICK_BAR, scores: SCORES } }) + evalsText("refund") });
  const cycle = await scoreCycle(rungs, MARKUP);
  const { page, sees, press, open, problems } = await signIn("reviewer", { at: "labelling" });
  const waiting = (count) => page.getByRole("link", { name: `Labelling ${count}` }).waitFor();
  await waiting(2);
  await sees("Is it kind?");
  const pane = page.getByRole("article");
  expect(await pane.innerText()).toContain(MARKUP);
  expect(await page.content()).not.toMatch(/Unsupported|Warm\./);

  await press("b", "Bad");
  await page.getByLabel("tone & voice").waitFor();
  await page.keyboard.press("Space");
  await page.keyboard.press("Enter");
  await sees(`Unsupported: ${MARKUP}`);
  expect(await pane.getByText("Differs from the label").count()).toBe(2);
  expect(await page.locator("main img").count()).toBe(0);
  await waiting(1);

  await press("n", "Next");
  await press("g", "Good");
  await sees("You labelled it good.");
  const labels = (await rungs.listEvalItems({ eval_cycle: cycle.id })).items.flatMap(({ label }) => label ?? []);
  expect(labels.toSorted((one, other) => one.good - other.good)).toMatchObject([
    { good: false, failed: ["tone & voice"], by: "reviewer" },
    { good: true, failed: [] },
  ]);

  await page.getByRole("link", { name: "See its cycle" }).click();
  for (const shown of ["Degraded: groundedness", "Publication is not blocked.", "The judge second failed on 3 of 3."])
    await sees(shown);

  const lost = (await rungs.openEvalCycle({ eval: "replies", cycle: "tuesday", source: "file" })).cycle;
  await rungs.abandonEvalCycle(lost.id, { reason: "Lost" });
  await open(`cycles/${lost.id}`);
  await sees("gave it up before it was scored");
  expect(await page.locator("main").innerText()).toContain("Not blocked");
  expect(await page.locator("main").innerText()).not.toContain("Failing examples");
  expect(problems).toEqual([]);
});

it("has a pair judged blind, then signs the take-over and shows its receipt, and withdraws another", async () => {
  const { rungs, signIn } = await desk({ refund: { start: "assisted" } });
  const { id, pairs, win } = await challenged(rungs, 5, MARKUP);
  const last = pairs.pop();
  await Promise.all(pairs.map(win));
  expect(await rungs.getChallenge(id)).toMatchObject({ status: "open" });

  const { page, sees, press, button, open, problems } = await signIn("admin", { name: "lead", at: `challenges/${id}` });
  await sees("25 percentage points");
  expect(await button("Sign take-over").count()).toBe(0);
  await page.getByRole("link", { name: "Judge pairs" }).click();
  await sees("Side A");
  const shown = await page.getByRole("article").innerText();
  expect(shown.replace(/\s+/g, " ")).toContain(`Side A ${last.a} Side B ${last.b}`);
  expect(shown).not.toMatch(/challenger|incumbent|v2/i);
  expect(await page.locator("main img").count()).toBe(0);
  await (last.a.startsWith("new") ? press("1", "Only A good") : press("2", "Only B good"));

  await page.getByRole("link", { name: "where the challenge stands" }).click();
  await button("Sign take-over").click();
  await button("Sign").click();
  await page.getByRole("link", { name: "See the receipt" }).first().click();
  await sees("It recomputes.");
  await sees("5 won, 0 lost, 0 tied against version default");
  expect(await rungs.getChallenge(id)).toMatchObject({ status: "won", signed_by: ["lead"] });

  const next = await rungs.openChallenge({ agent: "support", action: "refund", challenger: "v3", incumbent: "v2" });
  await open(`challenges/${next.id}`);
  await button("Withdraw").click();
  await page.getByLabel("Reason").press("Enter");
  await sees("It was withdrawn by lead");
  expect(problems).toEqual([]);
});
