import { itemsOf } from "../../api/pages.js";
import type { Rungs } from "../../api/rungs.js";
import type { LeftOut } from "./report.js";
import { type AgentRuns, ByAgent, type TimedRun } from "./runs.js";

/** The runs whose outcome says how long the task takes a person. Each is a task of its own. */
export async function ledgerRuns(
  rungs: Pick<Rungs, "listRuns">,
  only?: string,
): Promise<{ agents: AgentRuns[]; left_out: LeftOut }> {
  const found = new ByAgent<TimedRun>();
  const left_out: LeftOut = { canary: 0, no_outcome: 0, no_minutes: 0, zero_minutes: 0 };
  for await (const { agent, run, outcome, canary, handoff } of itemsOf((after) =>
    rungs.listRuns({ agent: only, after, limit: 1000 }),
  )) {
    if (canary) left_out.canary++;
    else if (!outcome) left_out.no_outcome++;
    else if (outcome.human_minutes === null) left_out.no_minutes++;
    else if (outcome.human_minutes === 0) left_out.zero_minutes++;
    else {
      // A person finished it, however well the agent did its part.
      const good = outcome.good && handoff === null;
      found.add(agent, { family: "", task: run, minutes: outcome.human_minutes, outcome: good ? "good" : "bad" });
    }
  }
  return { agents: found.list(), left_out };
}
