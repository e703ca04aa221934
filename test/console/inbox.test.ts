import { expect, it } from "vitest";
import { QUICK_BAR } from "../support/world.js";
import { useDesks } from "./desk.js";

const desk = useDesks();
const ADVISORY = { refund: { start: "advisory", rollback: "Reverse it in billing." } };

it("goes from a hold, by keyboard, to an edit that runs once, a promotion, its receipt and a demotion", async () => {
  const { rungs, refund, ran, agent, signIn, url } = await desk({ ...ADVISORY, bar: { ...QUICK_BAR, success: 0.5 } });
  const { page, sees, press, button, open, requests, problems } = await signIn("admin", { name: "lead", at: "inbox" });
  await sees("No call is waiting");

  const call = () => refund({ amount: 500, note: "late" }, { run: "ticket-1", key: "1", context: { total: 50 } });
  expect((await call()).status).toBe("held");
  for (const shown of ["What will run", "Reverse it in billing.", "Cannot be undone", "a person answers every call"])
    await sees(shown);
  await press("e", "Edit");
  await page.getByLabel("amount").fill("5o");
  await sees("amount must be a number");
  await page.getByLabel("amount").fill("50");
  expect(await page.getByLabel("Changes").innerText()).toMatch(/^amount\s+500\s+50$/);
  await page.getByLabel("Reason").fill("More than the order");
  await page.keyboard.press("Enter");
  await sees("No call is waiting");
  expect([(await call()).status, (await call()).status]).toEqual(["executed", "denied"]);
  expect(ran).toEqual([{ amount: 50, note: "late" }]);
  await agent.endRun("ticket-1");

  await open("");
  await sees(/\d+ more clean reviews to assisted/);
  const { reviews_needed } = (await rungs.listStandings()).items[0].next;
  for (let n = 0; n < reviews_needed; n++)
    await rungs.review((await refund({ amount: n })).decision.id, { answer: "approve" });
  await button("Sign promotion").click();
  await button("Sign").click();
  await page.getByRole("link", { name: "See the receipt" }).click();
  await sees("It recomputes.");
  await sees(`${reviews_needed} good runs and 1 bad`);
  await page.emulateMedia({ media: "print" });
  expect(await page.getByRole("navigation").isVisible()).toBe(false);
  await page.emulateMedia({ media: "screen" });

  await page.getByRole("link", { name: "refund", exact: true }).click();
  await sees("More than the order");
  await button("Demote").click();
  await page.keyboard.type("Complaints");
  await page.keyboard.press("Enter");
  await sees("It came down from assisted: ordered by lead.");
  expect((await rungs.listReceipts({ order: "newest" })).items).toMatchObject([
    { to: "advisory", by: "lead", reason: "Complaints" },
    { to: "assisted", basis: "earned", signed_by: ["lead"] },
    { cause: "start" },
  ]);

  await button("Stop").click();
  await page.keyboard.type("Incident");
  await page.keyboard.press("Enter");
  await sees("refund of support is stopped.");
  expect((await refund({ amount: 1000 })).decision.reason).toBe("Stopped by lead: Incident");
  expect(requests.filter((each) => !each.startsWith(url))).toEqual([]);
  expect(problems).toEqual([]);
});

it("tells the loser of a race who answered, and never moves a reviewer to another call", async () => {
  const { rungs, refund, signIn } = await desk(ADVISORY);
  const ids = [];
  for (const amount of [11, 22, 33]) ids.push((await refund({ amount })).decision.id);
  const [first, second] = [
    await signIn("reviewer", { name: "first", at: "inbox" }),
    await signIn("reviewer", { name: "second", at: "inbox" }),
  ];

  // Each answer is held back until both are on their way.
  let sent = 0;
  let go = () => {};
  const both = new Promise((resolve) => {
    go = resolve;
  });
  for (const { page } of [first, second]) {
    await page.route("**/review", async (route) => {
      if (++sent === 2) go();
      await both;
      await route.continue();
    });
  }
  await Promise.all([first.press("a", "Approve"), second.press("a", "Approve")]);
  await expect.poll(async () => (await rungs.getDecision(ids[0])).review).not.toBeNull();
  const { by } = (await rungs.getDecision(ids[0])).review;
  const [winner, loser] = by === "first" ? [first, second] : [second, first];
  await loser.sees(`${by} approved this call first.`);
  await loser.page.keyboard.press("a");
  expect(loser.page.url()).toContain(ids[0]);

  await loser.press("n", "Next");
  await winner.page.waitForURL(new RegExp(ids[1]));
  await winner.press("r", "Reject");
  await winner.page.keyboard.type("Already refunded");
  await winner.page.keyboard.press("Enter");
  await loser.sees(`${by} rejected this call first.`);
  expect((await rungs.listDecisions()).items).toMatchObject([
    { state: "approved" },
    { state: "rejected", review: { reason: "Already refunded" } },
    { state: "held" },
  ]);
});

it("keeps an agent's text as text, shows what is hidden, and cuts nothing off in silence", async () => {
  const { rungs, refund, signIn } = await desk({ refund: { start: "assisted", veto: "10m" } });
  const markup = '<img src=x onerror="alert(1)">';
  const args = { [markup]: markup, to: "pay\u202Egpj.exe\u200B", body: `${"word ".repeat(2000)}THE END`, id: "7" };
  const { id } = (await refund(args, { run: "<b>run</b>" })).decision;
  const { page, sees, press, button, problems } = await signIn("reviewer", { at: "inbox" });
  await sees(/It proceeds by itself in \d+:\d\d/);
  const pane = page.getByRole("article");
  const shown = await pane.innerText();
  expect(shown).toContain(`"${markup}"`);
  expect(shown).toContain('"payU+202Egpj.exeU+200B"');
  expect(shown).not.toContain("THE END");
  expect(await page.locator("main img, main b").count()).toBe(0);
  expect(await page.locator("body").innerText()).not.toMatch(/[\u202E\u200B]/);
  await button("7,007 more characters are not shown. Show all").click();
  expect(await pane.innerText()).toContain("THE END");

  await press("e", "Edit");
  expect(await page.getByLabel("to", { exact: true }).inputValue()).toBe('"pay\\u202egpj.exe\\u200b"');
  await page.getByLabel("id", { exact: true }).fill("8");
  await page.keyboard.press("Control+Enter");
  await sees("No call is waiting");
  expect((await rungs.getDecision(id)).args).toEqual({ ...args, id: "8" });
  expect(problems).toEqual([]);
});

it("works the other queues: a flight plan, a shadow call, an unknown outcome and a handoff", async () => {
  const actions = { note: { tools: ["add_note"], effect: "reversible" } };
  const { rungs, agent, signIn } = await desk({ refund: { start: "assisted" }, actions });
  await agent.proposePlan({
    run: "r",
    summary: "Refund it",
    steps: [{ tool: "issue_refund", args: { amount: { max: 40 } } }],
  });
  const shadow = await agent.decide({ tool: "add_note", args: { text: "Sorry" } });
  const { page, sees, press, open } = await signIn("reviewer", { at: "inbox/plans" });
  await sees("0 to 40");
  await press("a", "Approve the plan");
  await sees("No plan is waiting");
  const { id, rule } = await agent.decide({ tool: "issue_refund", args: { amount: 40 }, run: "r" });
  expect(rule).toBe("plan");
  await agent.reportResult(id, { status: "unknown" });

  await open(`inbox/judge?item=${shadow.id}`);
  await press("c", "Compare with the person");
  await page.getByLabel("text", { exact: true }).fill("So sorry");
  await page.keyboard.press("Enter");
  await sees("Judged bad.");
  expect((await rungs.getDecision(shadow.id)).evidence.judgments).toMatchObject([
    { good: false, actual: { args: { text: "So sorry" } } },
  ]);

  await open("inbox/unknown");
  await press("s", "It took effect");
  await page.keyboard.press("Enter");
  await sees("Nothing to settle");
  expect((await rungs.getDecision(id)).result).toMatchObject({ status: "succeeded", settled_by: "reviewer" });

  await open("inbox/handoffs");
  await press("g", "The agent did right");
  await page.getByLabel("Minutes").fill("4");
  await page.keyboard.press("Enter");
  await sees("No run has been handed off");
  expect(await rungs.getRun("support", "r")).toMatchObject({
    outcome: { good: true, human_minutes: null },
    touches: [{ kind: "takeover", active_minutes: 4 }],
  });

  const segments = [{ name: "count", done: "It adds up", work: () => 1, check: () => "One is missing" }];
  await agent.runCheckpointed({ run: "long", done: "All is counted", state: 0, tries: 1, segments });
  await page.getByRole("link", { name: "Open the run's page" }).click();
  await page.getByRole("heading", { name: "Latest failures", level: 2 }).waitFor();
  expect(await page.getByRole("table", { name: "Failures" }).innerText()).toMatch(/Slip\s+One is missing/);
});

it("reports the time that a call was in view, and shows who let a canary through", async () => {
  let ahead = 0;
  const canaries = { share: 1, faults: [{ why: "Ten times too much.", set: { amount: "args.amount * 10.0" } }] };
  const policy = { refund: { start: "advisory", canaries }, bar: { ...QUICK_BAR, min_review: "5m" } };
  const { rungs, refund, ran, signIn } = await desk(policy, { clock: () => Date.now() + ahead });
  const { id } = (await refund({ amount: 4 })).decision;
  ahead += 600_000;
  const reviewer = await signIn("reviewer", { at: "inbox" });
  await reviewer.press("a", "Approve");
  await reviewer.sees("This approval does not count as evidence");
  expect((await rungs.getDecision(id)).review.seconds).toBeLessThan(300);
  await refund({ amount: 4 });

  ahead += 7_200_000;
  await rungs.review((await refund({ amount: 5 })).decision.id, { answer: "reject" });
  ahead += 120_000;
  await reviewer.sees("amount: 40");
  await reviewer.press("a", "Approve");
  await reviewer.sees(/you let it through.*Ten times too much/);
  expect(ran).toEqual([{ amount: 4 }]);

  const lead = await signIn("admin", { name: "lead", at: "reviewers" });
  await lead.button("Record an audit").click();
  await lead.page.keyboard.type("Read the last ten");
  await lead.page.keyboard.press("Enter");
  await lead.sees("New approvals by reviewer count again.");
  expect((await rungs.listReviewers()).items.find(({ name }) => name === "reviewer")).toMatchObject({
    flag: null,
    canaries: { passed: 1 },
  });
});

it("keeps a form that is being typed in when someone else answers, so that no letter acts as a hotkey", async () => {
  const { rungs, refund, signIn } = await desk(ADVISORY);
  const [first, second] = [await refund({ amount: 1 }), await refund({ amount: 9000, note: `ok${" ".repeat(2500)}!` })];
  const { page, press, sees, button } = await signIn("reviewer", { at: "inbox" });
  await press("R", "Reject");
  await rungs.review(first.decision.id, { answer: "approve" });
  await sees("admin approved this call first.");
  await page.keyboard.type("not a refund");
  await page.keyboard.press("Enter");
  expect(await page.getByLabel("Reason").inputValue()).toBe("not a refund");
  await button("Next").click();
  await page.getByRole("article").getByText("2,500 blanks").waitFor();
  expect((await rungs.getDecision(second.decision.id)).state).toBe("held");
});

it("offers another approver's edit only when all of it can be seen", async () => {
  const { rungs, refund, ran, signIn } = await desk({ refund: { start: "advisory", approvers: 2, redact: ["iban"] } });
  const call = () => refund({ amount: 90, iban: "WRONG" });
  const { id } = (await call()).decision;
  await expect(rungs.review(id, { answer: "approve", args: { amount: 5, iban: "[redacted]2" } })).rejects.toThrow(
    "[redacted]",
  );
  await rungs.review(id, { answer: "approve", args: { amount: 50, iban: "RIGHT" } });
  const { page, press, sees, button } = await signIn("reviewer", { at: "inbox" });
  await sees("It changes a redacted value.");
  expect(await button("Approve the edit by admin").count()).toBe(0);
  await rungs.review(id, { answer: "approve", args: { amount: 40, iban: "[redacted]" } });
  await press("t", "Approve the edit by admin");
  await page.getByText("No call is waiting").waitFor();
  await call();
  expect(ran).toEqual([{ amount: 40, iban: "WRONG" }]);
});
