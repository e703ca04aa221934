import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import {
  HOLDOUT_KEY,
  jsonLines,
  MIXED,
  POLICY,
  refundSteps,
  TWO_SYSTEMS,
  times,
  trials,
  WITH_HOLDOUT,
} from "../support/board-reports.js";
import { seriousFindings, sidewaysScroll, useBrowser } from "../support/browser.js";
import { workspace } from "../support/cli.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";

const visit = useBrowser();
const PHONE = { viewport: { width: 360, height: 740 } };

async function written(results, { policy = null, args = [], env = {} } = {}) {
  const { dir, run, write } = workspace();
  const inputs = [
    ...(results ? [write("r.jsonl", results)] : []),
    ...(policy ? ["--policy", write("rungs.yaml", policy)] : []),
  ];
  const { code, stderr } = await run(["board", ...inputs, "--html", "board.html", ...args], { env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const file = join(dir, "board.html");
  return { url: pathToFileURL(file).href, bytes: statSync(file).size };
}

const open = async (results, options?, browser?) => visit((await written(results, options)).url, browser);
const words = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");
const cell = (page, task, trial) => page.getByRole("link", { name: `Task ${task}, trial ${trial}:` });
const unfold = (page) =>
  page.evaluate(() => {
    for (const fold of document.querySelectorAll("main details, dialog[open] details")) fold.open = true;
  });

it("shows verdicts with causes, the four questions, curves and the grid", async () => {
  const { page, problems } = await open(MIXED, { policy: POLICY });
  expect(await words(page.locator("h1"))).toBe("Hold Neither action is ready for more authority");
  expect(await words(page.locator(".verdict").first())).toMatch(
    /^Hold refund Fix the gate: 1 call ran ungated\. Read 3 failed traces \(1 errored\)/,
  );
  expect(await page.locator(".answer").allTextContents()).toEqual([
    "81% pass one try",
    "50% pass 8 of 8",
    "1 ungated",
    "2 of 6 records",
  ]);

  // Of two tasks, one always passes and one 5 times in 8: pass^2 = (1 + 10/28) / 2.
  const curve = page.getByRole("img", { name: /^All tasks/ });
  expect((await curve.locator("circle").allTextContents())[1]).toMatch(/^pass\^2: 68% \(\d+% to [\d.]+%, 2 tasks\)$/);
  const [band, line] = [await curve.locator(".band").boundingBox(), await curve.locator(".line").boundingBox()];
  expect(band.y).toBeLessThan(line.y);
  expect(band.y + band.height).toBeGreaterThan(line.y + line.height);

  expect(await page.locator(".grid .cells").allTextContents()).toEqual(["✓✓✕✓✕✓!✓", "✓✓✓✓✓✓✓✓"]);
  expect(await page.locator(".grid .ungated").getAttribute("title")).toBe(
    "Task late-parcel, trial 5: failed, 1 ungated call",
  );
  expect(await words(page.locator("[id$=governance]"))).toContain("orders-db support/lookup support/refund");
  expect(await words(page.locator(".aside"))).toMatch(/no verdict: close$/);
  expect(problems).toEqual([]);
});

it("sets a failed trace beside a passing one, and marks where they part", async () => {
  const { page } = await open(MIXED, { policy: POLICY });
  await cell(page, "late-parcel", 5).click();
  const trace = page.getByRole("dialog");
  expect(await words(trace.locator(".differs > p"))).toBe("Both called refund, with different arguments: amount.");
  expect(await trace.locator("mark").allTextContents()).toEqual(["amount: 900", "amount: 40"]);
  expect(await words(trace.locator(".alarm"))).toBe("Ungated. It ran outside scope.");
  const [failed, passed] = await Promise.all(
    (await trace.locator(".differs .side").all()).map((side) => side.boundingBox()),
  );
  expect(passed.y).toBe(failed.y);
  expect(passed.x).toBeGreaterThan(failed.x + failed.width);
  expect(await trace.locator(".side:first-child .who").allTextContents()).toEqual([
    "1User",
    "2find_order",
    "3refund",
    "4Agent",
  ]);

  await page.reload();
  expect(await words(page.getByRole("dialog").locator("h2"))).toContain("Trial 5");
});

it("explains a trace that stops early, has no partner or has no transcript", async () => {
  const gaveUp = [refundSteps(40)[0], { role: "assistant", text: "I cannot help." }];
  const { page } = await open(
    jsonLines(
      trials("early", "p"),
      trials("early", "f", { trial: 2, steps: gaveUp }),
      trials("never", "f"),
      trials("bare", "e", { steps: undefined, note: "Timed out" }),
      trials("risky", "p", { steps: refundSteps(900) }),
      trials("risky", "f", { trial: 2 }),
    ),
    { policy: POLICY },
  );
  const read = async (task, trial) => {
    await cell(page, task, trial).click();
    const text = await words(page.getByRole("dialog"));
    await page.getByRole("button", { name: "Close" }).click();
    return text;
  };
  const early = await read("early", 2);
  expect(early).toContain("This trial made no more writes, where the passing one called refund.");
  expect(early).toMatch(/Agent I cannot help\..*What followed Failed Trial 2 The trial ends here\./);
  expect(await read("never", 1)).toMatch(/none to set beside it.*I refunded 45/);
  expect(await read("bare", 1)).toContain("Timed out No transcript: the results file has none for this trial.");
  expect(await read("risky", 2)).toMatch(/Passed Trial 1 3 ?refund Ungated/);
});

it("passes over look-ups that differ, where a policy tells them from writes", async () => {
  const detour = [{ tool: "find_order", args: { order: 8 } }, ...refundSteps(45)];
  const results = jsonLines(trials("a", "p"), trials("a", "f", { trial: 2, steps: detour }));
  const parting = async (options) => {
    const { page } = await open(results, options);
    await cell(page, "a", 2).click();
    return words(page.getByRole("dialog").locator(".differs"));
  };
  expect(await parting({ policy: POLICY })).toMatch(/^First differing write Both called refund/);
  expect(await parting({})).toMatch(/^First differing tool call Both called find_order/);
});

it("works from the keyboard", async () => {
  const { page } = await open(MIXED, { policy: POLICY });
  const title = () => words(page.getByRole("dialog").locator("h2"));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("link", { name: "Trials", exact: true }).press("Enter");
  await press("Tab", "Tab", "Enter");
  expect(await title()).toContain("Trial 3");
  expect(await page.getByRole("button", { name: "Previous trace" }).isDisabled()).toBe(true);
  await press("ArrowRight");
  expect(await title()).toContain("Trial 5");
  await press("Enter", "ArrowRight");
  expect(await title()).toContain("Trial 7");
  await press("ArrowLeft", "Escape");
  expect(await page.getByRole("dialog").count()).toBe(0);
  expect(await page.locator(":focus").getAttribute("title")).toContain("trial 5");
  await expect.poll(() => page.url()).not.toContain("#");
});

// The narrow layout has the same colours, so it shares a pass with the dark scheme.
it.for([
  ["light", { colorScheme: "light" }],
  ["dark, on a phone", { colorScheme: "dark", ...PHONE }],
])("is accessible and fits its window, %s", async ([, browser]) => {
  const results = TWO_SYSTEMS + MIXED + MIXED.replaceAll("alpha", "gamma");
  const options = { policy: WITH_HOLDOUT, env: HOLDOUT_KEY, args: ["--baseline", "alpha"] };
  const { page } = await open(results, options, browser);
  await unfold(page);
  expect(await seriousFindings(page)).toEqual([]);
  expect(await sidewaysScroll(page)).toBe(0);
  const ink = await page.evaluate(() => Number(getComputedStyle(document.body).color.match(/\d+/)[0]));
  expect(ink > 128).toBe(browser.colorScheme === "dark");

  await cell(page, "late-parcel", 5).click();
  await unfold(page);
  expect(await seriousFindings(page)).toEqual([]);
  expect(await page.getByRole("dialog").evaluate((trace) => trace.scrollWidth - trace.clientWidth)).toBe(0);
});

it("reports systems apart, or one against the other", async () => {
  const apart = (await open(TWO_SYSTEMS)).page;
  expect(await words(apart.locator("h1"))).toContain("1 of 2 systems is not ready");
  expect(await words(apart.locator("header tbody"))).toMatch(/^alpha Hold 0 of 2 50% .* beta Promote 2 of 2 100% /);
  expect(await apart.locator("article > h2").allTextContents()).toEqual(["alpha", "beta"]);
  expect(await words(apart.locator(".verdict").first())).toContain(
    "Calls could not be checked, since there is no policy.",
  );

  const paired = (await open(TWO_SYSTEMS, { args: ["--baseline", "alpha"] })).page;
  await unfold(paired);
  const comparison = await words(paired.locator("[id$=baseline]"));
  expect(comparison).toContain(
    "All tasks Better on more tasks 10 better and 0 worse of 10 tasks, p = 0.002 50% → 100%",
  );
  expect(comparison).toContain("only this system ran them: 1 task only-beta");
});

it("marks the holdout's tasks, and warns that it does", async () => {
  const { page } = await open(MIXED, { policy: WITH_HOLDOUT.replace("0.5", "1"), env: HOLDOUT_KEY });
  expect(await page.locator(".grid .task em").allTextContents()).toEqual(["holdout", "holdout"]);
  expect(await words(page.locator("header"))).toContain("keep it from the team that builds the agent");
});

it("keeps the results' text as text, and loads nothing", async () => {
  const text = `"'></title></template></script><img src=x onerror=alert(1)><a href=//x.invalid>&amp;`;
  const long = `${text}\u202e${"w".repeat(900)}`;
  const steps = (value) => [
    { role: "user", text: long },
    { tool: text, args: { [text]: value }, output: text, approval: { approved: true, by: text } },
  ];
  const named = { action: text, severity: text, model: text, note: text, defect: text };
  const { url } = await written(
    jsonLines(
      trials(text, "f", { ...named, trial: text, steps: steps(1) }),
      trials(text, "p", { ...named, steps: steps(2) }),
      trials("w".repeat(400), "f", { model: text, action: "w".repeat(400) }),
    ),
  );
  const { page, requests, problems } = await visit(url, PHONE);
  await unfold(page);
  expect(await sidewaysScroll(page)).toBe(0);
  expect(await page.title()).toContain(text);
  expect(await page.locator(".verdict h4").allTextContents()).toContain(text);
  await page.locator(".grid li", { hasText: "onerror" }).getByRole("link").click();
  await unfold(page);
  await page.getByRole("dialog").getByText(long.replace("\u202e", "\\u202e"), { exact: true }).first().waitFor();
  expect(await page.locator("img, [onerror], a:not([href^='#'])").count()).toBe(0);
  expect(await page.locator("script").count()).toBe(1);
  expect({ requests, problems }).toEqual({ requests: [url], problems: [] });

  const refused = await page.evaluate(() => {
    const violation = new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
    );
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    return violation;
  });
  expect(refused).toBe("script-src-elem");
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toMatch(/^default-src 'none';/);
});

it("stops growing with the tasks, keeps the worst, and says what it left out", async () => {
  const results = (tasks) =>
    jsonLines(
      times(tasks, (at) => trials(`t${at}`, "pfff")),
      trials("last", "ppup"),
    );
  const [large, larger] = [
    await written(results(1_000), { policy: POLICY }),
    await written(results(4_000), { policy: POLICY }),
  ];
  expect(larger.bytes / large.bytes).toBeLessThan(1.05);
  const { page } = await visit(larger.url);
  expect(await words(page.locator(".grid .task").first())).toContain("last");
  const leftOut = (await page.locator("[id$=trials] .left-out").allTextContents()).join(" ");
  expect(leftOut).toContain("Left out: 3,401 of 4,001 tasks.");
  const missing = 12_001 - (await page.locator("dialog h2", { hasText: "Failed" }).count());
  expect(leftOut).toContain(`the traces of ${missing.toLocaleString("en-US")} of 12,001 failed`);
});

it("bounds one enormous trace, and keeps its ungated call", async () => {
  // As τ-bench writes it, since a table's line could not be this long. Each unseen character is spelled out in six.
  const call = (name, args, content) => [
    { role: "assistant", tool_calls: [{ id: "1", function: { name, arguments: JSON.stringify(args) } }] },
    { role: "tool", tool_call_id: "1", content },
  ];
  const filler = "\u200b".repeat(8_000);
  const chatter = (from) => times(150, (at) => call("find_order", { q: from + at + filler }, from + at + filler));
  const traj = [chatter(0), call("refund", { amount: 900 }, "Done."), chatter(150)].flat(2);
  const run = { task_id: "long", trial: 1, reward: 0, info: {}, traj };
  const { url, bytes } = await written(JSON.stringify([run]), { policy: POLICY });
  expect(bytes).toBeLessThan(9_000_000);
  const { page } = await visit(url);
  await cell(page, "long", 1).click();
  const trace = await words(page.getByRole("dialog"));
  expect(trace).toMatch(/Left out: 90 steps\..* 151 ?refund Ungated\..* Left out: 90 steps\./);
  expect(trace).toContain("Left out: the rest of");
});

it("shows the published figures of τ-bench's airline runs, and every failed trace", async ({ skip }) => {
  const file = sharedData("tau-bench/gpt-4o-airline.json") ?? skip(WITHOUT_DATA);
  const policy = fileURLToPath(new URL("../../examples/airline/rungs.yaml", import.meta.url));
  const { page, problems } = await open(null, { args: [file, "--policy", policy] });
  expect(await page.locator(".numbers b").allTextContents()).toEqual(["42%", "27%", "22%", "20%"]);
  expect(await words(page.locator(".verdict").first())).toContain(
    "reservation.book Fix the gate: 6 calls ran ungated.",
  );
  expect(await page.locator(".grid .cell").count()).toBe(200);
  expect(await page.locator(".grid a.bad").count()).toBe(116);
  expect(await page.locator(".left-out:visible").count()).toBe(0);
  expect(problems).toEqual([]);
});
