import type { Finding } from "./finding.js";
import { judgeTrials } from "./judge-trials.js";

const TRIALS = 2000;
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

/** Whether a judge's false passes can promote an agent that is only at its bar. */
export async function benchFalsePasses(): Promise<Finding[]> {
  const atTheBar = [0.05, 0.1, 0.2, 0.3, 0.5].map((falsePass, index): Finding => {
    const { vouched, promoted, promoted_naively } = judgeTrials(0.95, falsePass, TRIALS, 21 + index);
    return {
      name: `a 95% agent is promoted by a judge that passes ${percent(falsePass)} of bad items`,
      measured: `${percent(promoted)} (${percent(promoted_naively)} if believed; it vouches in ${percent(vouched)})`,
      target: "at most 5%",
      met: promoted <= 0.05,
    };
  });
  const { vouched, promoted, verdicts } = judgeTrials(0.99, 0.05, TRIALS, 31);
  const name = "a 99% agent is promoted by a judge that passes 5% of bad items";
  const measured = `${percent(promoted)}, after ${verdicts.toFixed(0)} verdicts (it vouches in ${percent(vouched)})`;
  return [...atTheBar, { name, measured, target: "at least 90%", met: promoted >= 0.9 }];
}
