import { setTimeout as sleep } from "node:timers/promises";
import { Traffic } from "./traffic.js";

const PAUSE_MS = 10;
const IDLE_ASKS = 500;
const ONE_DAY = { since: "2026-02-02", until: "2026-02-03" };

export interface ScorecardTiming {
  runs: number;
  seconds: number;
  day_seconds: number;
  peak_mb: number;
  /** Milliseconds for each decision, sorted. */
  idle: number[];
  during: number[];
}

const [path = "", runs = "0"] = process.argv.slice(2);
const traffic = await Traffic.start(path, Number(runs));
const agent = traffic.rungs.agent("support");
let order = 0;

/** Timed from when the call was due, so that a blocked event loop counts against it. */
async function askWhile(going: (asked: number) => boolean): Promise<number[]> {
  const times: number[] = [];
  while (going(times.length)) {
    const due = performance.now() + PAUSE_MS;
    await sleep(PAUSE_MS);
    const from = Math.min(due, performance.now());
    await agent.decide({ tool: "get_order", args: { order: order++ } });
    times.push(performance.now() - from);
  }
  return times;
}

async function timed<Result>(work: Promise<Result>): Promise<[Result, number]> {
  const started = performance.now();
  return [await work, (performance.now() - started) / 1000];
}

const before = await askWhile((asked) => asked < IDLE_ASKS);
let reading = true;
const asking = askWhile(() => reading);
const [{ overall }, seconds] = await timed(traffic.rungs.getScorecard({ group_by: ["action", "week"] }));
reading = false;
const during = await asking;
const after = await askWhile((asked) => asked < IDLE_ASKS);

const [, day_seconds] = await timed(traffic.rungs.getScorecard(ONE_DAY));
await traffic.close();

const sorted = (times: number[]): number[] => times.sort((one, other) => one - other);
const timing: ScorecardTiming = {
  ...{ runs: overall.runs, seconds, day_seconds, peak_mb: (process.resourceUsage().maxRSS * 1024) / 1e6 },
  ...{ idle: sorted([...before, ...after]), during: sorted(during) },
};
console.log(JSON.stringify(timing));
