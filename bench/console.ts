import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { open } from "rungs";
import { stringify } from "yaml";
import { findChromium, HOW_TO_GET_CHROMIUM, launchChromium } from "../scripts/chromium.js";
import { type RunningServer, startServer } from "../src/server/serve.js";
import type { Finding } from "./finding.js";
import { median } from "./turns.js";

const ROUNDS = 15;
const START = ["shadow", "advisory", "assisted", "autonomous"];

interface Site {
  server: RunningServer;
  /** The browser's stored cookies. */
  session: Awaited<ReturnType<Awaited<ReturnType<Browser["newContext"]>>["storageState"]>>;
}

/** What must be on the screen for a view to count as shown. */
const VIEWS = [
  {
    name: "The ladder, 1,000 actions over 10",
    place: "",
    shown: ['[aria-label="Needs attention"]', "text=more clean review"],
  },
  { name: "The inbox, 10,000 holds over 10", place: "inbox", shown: ["text=What will run", ".tabs .tally"] },
];

/** Every action has judged calls, and a tenth of them have been demoted. */
async function fill(db: string, actions: number, holds: number): Promise<void> {
  const rungs = await open({ db });
  const names = Array.from({ length: actions }, (_, n) => `action-${n}`);
  const listed = names.map((name, n) => [name, { tools: [name], effect: "reversible", start: START[n % 4], audit: 1 }]);
  const queue = { tools: ["refund"], effect: "irreversible", start: "advisory" };
  const agents = { fleet: { actions: Object.fromEntries(listed.slice(1)) }, desk: { actions: { queue } } };
  await rungs.applyPolicy({ text: stringify({ version: 1, bars: { default: { min_review: "0s" } }, agents }) });
  for (const [n, tool] of names.slice(1).entries()) {
    const calls = await Promise.all(
      [1, 2, 3, 4, 5].map((order) => rungs.agent("fleet").decide({ tool, args: { order } })),
    );
    const answer = ({ id, verdict }: (typeof calls)[number]): Promise<unknown> =>
      verdict === "hold" ? rungs.review(id, { answer: "approve" }) : Promise.resolve();
    await Promise.all(calls.map(answer));
    await rungs.recordOutcomes(calls.map(({ id }) => ({ id, good: true })));
    if (n % 10 === 2) await rungs.demote({ agent: "fleet", action: tool, to: "shadow" });
  }
  const hold = (order: number): Promise<unknown> =>
    rungs.agent("desk").decide({ tool: "refund", args: { order, amount: 40 }, run: `ticket-${order}` });
  for (let done = 0; done < holds; done += 200)
    await Promise.all(Array.from({ length: Math.min(200, holds - done) }, (_, n) => hold(done + n)));
  await rungs.close();
}

async function site(browser: Browser, db: string, actions: number, holds: number): Promise<Site> {
  await fill(db, actions, holds);
  const server = await startServer({
    db,
    host: "127.0.0.1",
    port: 0,
    log: { level: "error", to: process.stderr },
  });
  const context = await browser.newContext();
  await context.request.post(`${server.url}/v1/session`, {
    data: { token: server.first_token?.token },
    headers: { origin: server.url },
  });
  const session = await context.storageState();
  await context.close();
  return { server, session };
}

/** From the start of a navigation with an empty cache to the frame that shows the view. */
async function show(
  browser: Browser,
  { server, session }: Site,
  view: (typeof VIEWS)[number],
): Promise<{ ms: number; bytes: number }> {
  const context = await browser.newContext({ storageState: session });
  const page = await context.newPage();
  await page.goto(`${server.url}/#/${view.place}`, { waitUntil: "commit" });
  // As text, since it runs in the page. Each frame looks for the signs, and the one after they are there has drawn them.
  const result = await page.evaluate<{ ms: number; bytes: number }>(`new Promise((done) => {
    const isThere = (sign) =>
      sign.startsWith("text=") ? document.body?.textContent.includes(sign.slice(5)) : document.querySelector(sign);
    const report = () =>
      done({ ms: performance.now(), bytes: performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0) });
    const look = () => requestAnimationFrame(${JSON.stringify(view.shown)}.every(isThere) ? report : look);
    look();
  })`);
  await context.close();
  return result;
}

export async function benchConsole(): Promise<Finding[]> {
  const program = findChromium();
  if (!program) throw new Error(HOW_TO_GET_CHROMIUM);
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  const browser = await launchChromium(program);
  const sites: Site[] = [];
  try {
    sites.push(
      await site(browser, join(folder, "small.db"), 10, 10),
      await site(browser, join(folder, "large.db"), 1000, 10_000),
    );
    const findings: Finding[] = [];
    let bytes = 0;
    for (const view of VIEWS) {
      const times: number[][] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, each] of sites.entries()) {
          const shown = await show(browser, each, view);
          times[index]?.push(shown.ms);
          bytes = Math.max(bytes, shown.bytes);
        }
      }
      const [small = 0, large = 0] = times.map(median);
      const measured = `${(large / small).toFixed(2)}× (${large.toFixed(0)} ms, ${small.toFixed(0)} ms)`;
      findings.push({ name: view.name, measured, target: "at most 2×", met: large <= 2 * small });
    }
    const measured = `${(bytes / 1000).toFixed(0)} KB`;
    return [
      ...findings,
      { name: "The largest first load, with its data", measured, target: "under 250 KB", met: bytes < 250_000 },
    ];
  } finally {
    await browser.close();
    for (const { server } of sites) await server.close();
    rmSync(folder, { recursive: true });
  }
}
