import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { boardResult } from "../support/board-results.js";
import { seriousFindings, sidewaysScroll } from "../support/browser.js";
import { policyText, QUICK_BAR } from "../support/world.js";
import { useDesks } from "./desk.js";
import { challenged, evalsText, SCORES, scoreCycle } from "./scored.js";

const desk = useDesks();
const LONG = "a_name_with_no_space_in_it_".repeat(6);
const POLICY = {
  bar: { ...QUICK_BAR, success: 0.5 },
  refund: { start: "assisted", veto: "1h", limits: [{ sum: "args.amount", max: 100, per: "24h" }] },
  actions: {
    [LONG]: { tools: ["add_note"], effect: "reversible" },
    mail: { tools: ["mail"], effect: "irreversible", start: "autonomous" },
  },
};

/** Something real in every view, and the address of each with a text that shows that it is drawn. */
async function filled() {
  const at = await desk(POLICY);
  const { rungs, agent, refund } = at;
  const edited = (await refund({ amount: 50, to: LONG }, { run: LONG, context: { total: 5 } })).decision;
  await rungs.review(edited.id, { answer: "approve", args: { amount: 5, to: LONG }, reason: "Too much" });
  const held = (await refund({ amount: 7, to: { deep: [LONG, "\u202E"] } }, { run: LONG })).decision;
  await rungs.recordTouch(LONG, { agent: "support", kind: "prompt", active_minutes: 2, reason: LONG });
  const plan = await agent.proposePlan({
    run: LONG,
    summary: LONG,
    steps: [{ tool: "issue_refund", args: { amount: { max: 5, sum: 9 }, to: { any: true } } }],
  });
  const notes = await Promise.all(Array.from({ length: 9 }, (_, n) => agent.decide({ tool: "add_note", args: { n } })));
  await rungs.recordOutcomes(notes.slice(0, 8).map(({ id }) => ({ id, good: true })));
  const lost = await agent.decide({ tool: "mail", args: {}, run: "lost" });
  await agent.reportResult(lost.id, { status: "unknown", output: "Timed out" });
  const [receipt] = await rungs.demote({ agent: "support", action: "mail", reason: LONG });
  await rungs.stop({ agent: "support", action: "mail", reason: "Incident" });
  const result = await rungs.recordBoardResult(boardResult({ version: "default" }));
  const reply = { tools: ["reply"], effect: "reversible", bar: "scored" };
  const later = parse(
    policyText({ ...POLICY, actions: { ...POLICY.actions, reply }, agent: { owner: "lead@example.com" } }),
  );
  later.bars.scored = { scores: SCORES };
  await rungs.applyPolicy({ text: stringify(later) + evalsText("reply") });
  const cycle = await scoreCycle(rungs, LONG);
  const labelled = (await rungs.listEvalItems({ awaiting: "label" })).items[0];
  const { id: challenge, pairs, win } = await challenged(rungs, 2, LONG);
  await win(pairs[0]);
  const views = {
    "": "Sign promotion",
    "actions/support/refund/default": "Too much",
    inbox: "Proceeds in",
    [`inbox/held?item=${held.id}`]: "This call",
    [`inbox/plans?item=${plan.id}`]: "Anything",
    [`inbox/judge?item=${notes[8].id}`]: "would have done",
    [`inbox/unknown?item=${lost.id}`]: "Timed out",
    "inbox/handoffs?item=support%0Alost": "Handed to a person",
    reviewers: "1 edited",
    "scorecard?group=agent,action": "Unbounded",
    cycles: "Missed in 1 cycle",
    [`cycles/${cycle.id}`]: "Unsupported",
    judges: "Not measured",
    "judges/replies/tone%20%26%20voice": "Each step up takes",
    [`labelling?item=${labelled.id}`]: "Is it kind?",
    [`labelling/${challenge}?item=${pairs[1].id}`]: "Side A",
    challenges: "1 won, 0 lost",
    [`challenges/${challenge}`]: "Challenger better",
    "log?search=TOO+much": "Edited",
    [`log/${edited.id}`]: "What the reviewer changed",
    [`runs/support/${LONG}`]: "Flight plan",
    receipts: "Demotion of mail",
    [`receipts/${receipt.id}`]: "It recomputes.",
    board: "promote",
    [`board/${result.id}`]: "Where it came from",
    "policy?show=changes": "owner: lead@example.com",
    tokens: "Revoke",
  };
  return { ...at, views };
}

// Each view is drawn once in each scheme. The narrow layout has the same colours, so it shares a pass with the dark one.
it.each([
  ["light, on a desk", { colorScheme: "light" }],
  ["dark, at 390 px", { colorScheme: "dark", viewport: { width: 390, height: 800 } }],
])("has no serious finding and no sideways scroll in any view: %s", async (_, context) => {
  const { signIn, views } = await filled();
  const { page, open, sees, loaded, button, problems } = await signIn("admin", context);
  const check = async (what) => {
    await loaded();
    expect.soft(await seriousFindings(page), what).toEqual([]);
    expect.soft(await sidewaysScroll(page), what).toBe(0);
  };
  for (const [place, sign] of Object.entries(views)) {
    await open(place);
    await sees(sign);
    await check(place);
    if (!place.startsWith("inbox/held")) continue;
    await button("Edit").click();
    await page.getByLabel("amount").fill("6");
    await check("the editor");
  }
  await button("New token").click();
  await check("a dialog");
  const [ink] = await page.evaluate(() => getComputedStyle(document.body).color.match(/\d+/).map(Number));
  expect(ink > 128).toBe(context.colorScheme === "dark");
  expect(problems).toEqual([]);
});

it("says what to do in every empty view", async () => {
  const { signIn } = await desk(null);
  const { open, sees } = await signIn("admin");
  const advice = {
    "": "Write a policy",
    inbox: "You can leave this page open",
    "inbox/plans": "proposePlan",
    "inbox/judge": "Judging them is how an action climbs",
    "inbox/unknown": "until someone finds out",
    "inbox/handoffs": "goes to a person",
    reviewers: "Answer a held call",
    scorecard: "No runs to score",
    cycles: "Add evals to the policy",
    judges: "No check or judge yet",
    labelling: "sends a random sample here",
    challenges: "rungs challenge open",
    log: "Wrap a tool",
    receipts: "Apply a policy",
    board: "rungs board --record",
    policy: "every call is denied",
    "receipts/none": "There is no receipt none.",
    "no%ZZwhere": "The console has no such page",
  };
  for (const [place, text] of Object.entries(advice)) {
    await open(place);
    await expect(sees(text), place).resolves.toBeUndefined();
  }
});

it("prices the scorecard as it is told, and opens a group", async () => {
  const { signIn, rungs, refund } = await desk({ agent: { acceptance: "Right" }, refund: { start: "autonomous" } });
  await refund({ amount: 1 }, { run: "r" });
  await rungs.recordRunOutcome("r", { agent: "support", good: true, cost: 2 });
  await rungs.recordTouch("r", { agent: "support", kind: "assessment", active_minutes: 6 });
  await refund({ amount: 1 }, { run: "wrong" });
  await rungs.recordRunOutcome("wrong", { agent: "support", good: false });
  const { page, sees, problems } = await signIn("auditor", { at: "scorecard?group=month" });
  await sees("0 of 1 recovered");
  await sees("no hourly rate was given");
  await page.getByLabel("Hourly rate").fill("45");
  await page.keyboard.press("Enter");
  await sees("runs 2, people 4.5");
  await page.getByRole("table", { name: "Groups" }).getByRole("link").click();
  await sees(/2 runs from the ledger, since [\d-]+, until/);
  expect(problems).toEqual([]);
});

it("shows that it is loading, says when a read fails, and recovers", async () => {
  const { signIn, close } = await desk();
  const { page, open, sees, button } = await signIn("auditor");
  let fail = () => {};
  const failing = new Promise((resolve) => {
    fail = resolve;
  });
  await page.route("**/v1/receipts?*", (route) => failing.then(() => route.abort()));
  await open("receipts");
  await page.getByRole("status", { name: "Loading" }).waitFor();
  fail();
  await sees("The server did not answer.");
  const retry = await button("Try again").elementHandle();
  await page.unrouteAll();
  await retry.evaluate((element) => element.click());
  await sees("Start of refund");
  await close();
  await sees("this may be out of date");
  expect(await page.getByText("Start of refund").isVisible()).toBe(true);
});

it("loads under 250 KB at first, and all of it from its own server", async () => {
  const { signIn, url } = await desk();
  const { page, sees, requests } = await signIn("admin");
  await sees("more clean reviews");
  const sizes = await page.evaluate(() => performance.getEntries().map(({ transferSize = 0 }) => transferSize));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThan(250_000);
  expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
});
