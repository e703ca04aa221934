import type { ProgressOptions } from "../../api/administration.js";
import { open } from "../../app/open.js";
import { DAY, HOUR, MINUTE, SupportDesk } from "./desk.js";
import { policyText } from "./policy.js";
import { Shop } from "./shop.js";
import type { Story } from "./story.js";

/**
 * Up to autonomous every call is judged, so that part is the same each time. Only the audit sample is random, and
 * the days left after the regression make the chance that it picks too few calls to demote less than 1 in 10^9.
 */
const DAYS = 28;

/** Writes four simulated weeks that end at `now` into a new ledger, and returns what happened. Prints nothing. */
export async function simulate(db: string, now: number, { onProgress }: ProgressOptions = {}): Promise<Story> {
  const clock = { now: (Math.floor(now / DAY) - DAYS) * DAY + 8 * HOUR };
  const rungs = await open({ db, clock: () => clock.now, identity: { name: "lead", role: "admin" } });
  const shop = new Shop();
  try {
    await rungs.applyPolicy({ text: policyText() });
    const desk = new SupportDesk(rungs, shop, clock);
    for (let day = 1; day <= DAYS; day++) {
      await desk.workDay(day);
      onProgress?.(day, DAYS);
    }
    await desk.leaveWorkWaiting(now - 5 * MINUTE);
    return await desk.story();
  } finally {
    shop.close();
    await rungs.close();
  }
}
