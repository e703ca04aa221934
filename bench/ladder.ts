import type { Finding } from "./finding.js";
import { demotionTrials, type Estimate, promotionTrials } from "./ladder-trials.js";

const TRIALS = 10_000;

function shown({ mean, error }: Estimate, scale = 1, unit = ""): string {
  return `${(mean * scale).toFixed(1)}${unit} ± ${(error * scale).toFixed(1)}`;
}

/** The promises about promotion and demotion, with more trials than the tests have time for. */
export async function benchLadder(): Promise<Finding[]> {
  const atMost = (name: string, found: Estimate, most: number): Finding => ({
    name,
    measured: shown(found),
    target: `at most ${most}`,
    met: found.mean <= most,
  });
  const { share } = promotionTrials(0.95, TRIALS, 11);
  const falseAlarm = demotionTrials(0.95, 0, TRIALS, 12);
  return [
    {
      name: "a 95% agent is promoted",
      measured: shown(share, 100, "%"),
      target: "at most 5%",
      met: share.mean <= 0.05,
    },
    atMost("outcomes to promote a 100% agent", promotionTrials(1, TRIALS, 13).outcomes, 80),
    atMost("outcomes to promote a 99% agent", promotionTrials(0.99, TRIALS, 14).outcomes, 155),
    atMost("outcomes to promote a 98% agent", promotionTrials(0.98, TRIALS, 15).outcomes, 320),
    atMost("outcomes to catch a fall from 99% to 80%", demotionTrials(0.8, 100, TRIALS, 16), 30),
    {
      name: "outcomes between false alarms at 95%",
      measured: shown(falseAlarm),
      target: "1,000, within sampling error",
      met: Math.abs(falseAlarm.mean - 1000) <= 3 * falseAlarm.error,
    },
  ];
}
