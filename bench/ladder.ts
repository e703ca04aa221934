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

/** For each bar, agents that fail a fifth, two fifths and three times as often as it allows. */
export async function benchBars(): Promise<Finding[]> {
  const trials = 2000;
  return [0.8, 0.9, 0.95, 0.99].map((bar, seed): Finding => {
    const failing = (times: number): number => 1 - (1 - bar) * times;
    const climbs = [0, 0.2, 0.4].map((times) => promotionTrials(failing(times), trials, 20 + seed, bar));
    const fall = demotionTrials(failing(3), 0, trials, 30 + seed, bar);
    const atBar = promotionTrials(bar, trials, 40 + seed, bar).share;
    return {
      name: `a bar of ${bar}`,
      measured: [
        `promoted after ${climbs.map(({ outcomes, share }) => `${outcomes.mean.toFixed(0)} (${(share.mean * 100).toFixed(0)}%)`).join(", ")}`,
        `demoted after ${fall.mean.toFixed(0)}`,
        `${shown(atBar, 100, "%")} promoted at the bar`,
      ].join("; "),
      target: "at most 5% promoted at the bar",
      met: atBar.mean <= 0.05,
    };
  });
}
