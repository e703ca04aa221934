import type { ProgressOptions } from "../../api/administration.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import { open } from "../../app/open.js";
import { SupportAgent } from "./agent.js";
import { type ArrivalOptions, keepWorking } from "./arrivals.js";
import { challengeWriter } from "./challenge.js";
import { DAY, HOUR, SupportDesk } from "./desk.js";
import { recordEvaluation } from "./evaluation.js";
import { scoreArticles } from "./help-centre.js";
import { AGENT, BILLING, policyText } from "./policy.js";
import { Shop } from "./shop.js";
import type { Story } from "./story.js";

/**
 * Up to autonomous every refund is judged, so that part is the same each time. Only the audit sample is random, and
 * the days left after the regression make the chance that it picks too few calls to demote less than 1 in 10^9.
 */
const DAYS = 28;

export interface Example {
  story: Story;
  /** Goes on from the end of the story, in real time. */
  keepWorking(options: ArrivalOptions): Promise<void>;
  close(): Promise<void>;
}

/** Writes four simulated weeks that end at `now` into a new ledger, and keeps it open. Prints nothing. */
export async function openExample(db: string, now: number, { onProgress }: ProgressOptions = {}): Promise<Example> {
  const clock = { now: (Math.floor(now / DAY) - DAYS) * DAY + 8 * HOUR, real: false };
  const identity = { name: "lead", role: "admin" } as const;
  const rungs = await open({ db, clock: () => (clock.real ? Date.now() : clock.now), identity });
  const shop = new Shop();
  const close = (): Promise<void> => rungs.close().finally(() => shop.close());
  try {
    await rungs.applyPolicy({ text: policyText() });
    await handOutTokens(rungs);
    const agent = new SupportAgent(rungs.as({ name: AGENT, role: "agent", agents: [AGENT] }).agent(AGENT), shop);
    const desk = new SupportDesk(rungs, agent, shop, clock);
    for (let day = 1; day <= DAYS; day++) {
      await desk.workDay(day);
      if (day % 2 === 0) await scoreArticles(rungs, day, day === DAYS);
      onProgress?.(day, DAYS);
    }
    await challengeWriter(rungs);
    await recordEvaluation(rungs.as({ name: "ci", role: "evaluator" }), clock.now);
    const waiting = await desk.leaveWorkWaiting(now);
    const story = await desk.story();
    clock.real = true;
    return { story, keepWorking: (options) => keepWorking(rungs, agent, waiting, options), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Their secrets are thrown away. None is an admin's, so `rungs serve` still prints a way in. */
async function handOutTokens(rungs: EmbeddedRungs): Promise<void> {
  await Promise.all([
    ...[AGENT, BILLING].map((name) => rungs.createToken({ name, role: "agent", agents: [name] })),
    ...[1, 2, 3, 4].map((number) => rungs.createToken({ name: `reviewer-${number}`, role: "reviewer" })),
    rungs.createToken({ name: "ci", role: "evaluator" }),
  ]);
}
