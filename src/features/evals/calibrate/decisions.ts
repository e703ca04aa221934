import type { Calibration } from "../../../api/calibration.js";
import type { DecisionJudgment } from "../../../api/decisions.js";
import { itemsOf } from "../../../api/pages.js";
import type { Rungs } from "../../../api/rungs.js";
import { Calibrator } from "./calibrator.js";

/** Evaluators' outcomes against people's, by action. Only picked calls count: people chose the others themselves. */
export async function calibrateOutcomes(
  rungs: Pick<Rungs, "listDecisions">,
  query: { agent: string; action?: string },
): Promise<Calibration> {
  const tally = new Calibrator();
  for await (const { action, evidence, review, canary } of itemsOf((after) =>
    rungs.listDecisions({ ...query, after, limit: 1000 }),
  )) {
    if (!evidence?.picked || action === null || canary) continue;
    const from = (source: DecisionJudgment["source"]) => evidence.judgments.find((each) => each.source === source);
    const person = from("person") ?? (review?.counted === false ? undefined : from("review"));
    tally.add(String(person?.good ?? ""), String(from("judge")?.good ?? ""), action);
  }
  return tally.result();
}
