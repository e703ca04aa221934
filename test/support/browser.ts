import { AxeBuilder } from "@axe-core/playwright";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, onTestFinished, TestRunner } from "vitest";
import { findChromium, HOW_TO_GET_CHROMIUM, launchChromium } from "../../scripts/chromium.js";

/** Call it at the top of a test file. Its tests then share one Chromium, and each visit has a profile of its own. */
export function useBrowser() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());

  /** `problems` gathers script errors, console errors (which include what a CSP refused) and alerts. */
  return async function visit(url: string, options: BrowserContextOptions = {}) {
    const program = findChromium();
    if (!program) TestRunner.getCurrentTest().context.skip(HOW_TO_GET_CHROMIUM);
    browser ??= launchChromium(program);
    const context = await (await browser).newContext({ viewport: { width: 1280, height: 900 }, ...options });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    const requests: string[] = [];
    const problems: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("dialog", (dialog) => {
      problems.push(`${dialog.type()}: ${dialog.message()}`);
      return dialog.dismiss();
    });
    await page.goto(url);
    return { page, requests, problems };
  };
}

/** What axe finds serious or critical in the page as it stands, one line for each element. */
export async function seriousFindings(page: Page) {
  const options = { resultTypes: ["violations"] };
  // Loading axe costs as much as running it. The builder loads it at each call, and in its usual mode twice.
  const { violations } =
    (await page.evaluate((given) => globalThis.axe?.run(given), options)) ??
    (await new AxeBuilder({ page }).setLegacyMode().options(options).analyze());
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** By how many pixels the page is wider than its window. */
export function sidewaysScroll(page: Page) {
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}
