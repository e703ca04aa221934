import type { Decision } from "../../api/decisions.js";
import { itemsOf } from "../../api/pages.js";
import type { Rungs } from "../../api/rungs.js";
import { refusal } from "../../formats/faults.js";
import { assess } from "../../ladder/judgments.js";
import { count, number, quoted } from "../../policy/wording.js";
import type { JudgedSteps } from "./measure.js";

const REASONS = {
  unjudged: "not judged",
  not_picked: "not picked for judging",
  run_outcome_only: "judged only with their whole run",
  no_run: "in no run",
  canary: "of canaries",
};
type Reason = keyof typeof REASONS;

export function leftOutText(left_out: Record<string, number>): string | null {
  const parts = Object.entries(left_out).filter(([, steps]) => steps > 0);
  return parts.map(([reason, steps]) => `${number(steps)} ${REASONS[reason as Reason]}`).join(", ") || null;
}

/** An agent's judged calls, by run, in the order in which they were decided. */
export async function ledgerSteps(
  rungs: Pick<Rungs, "listDecisions">,
  query: { agent: string; action?: string; version?: string },
): Promise<JudgedSteps> {
  const runs = new Map<string | null, boolean[]>();
  const left_out: Record<Reason, number> = { unjudged: 0, not_picked: 0, run_outcome_only: 0, no_run: 0, canary: 0 };
  const versions = new Set<string>();
  for await (const decision of itemsOf((after) => rungs.listDecisions({ ...query, after, limit: 1000 }))) {
    const step = stepOf(decision);
    if (typeof step === "string") {
      left_out[step]++;
      continue;
    }
    const steps = runs.get(decision.run) ?? [];
    runs.set(decision.run, steps);
    steps.push(step);
    versions.add(decision.version);
  }
  if (runs.size === 0) {
    const unused = leftOutText(left_out);
    const message = `${quoted(query.agent)} has no judged call to measure${unused ? `. Left out: ${unused}` : ""}`;
    throw refusal([{ message, fix: "Judge some of its calls, or give --rate." }]);
  }
  const notes = ["Only judged calls count as steps. Other calls, and the agent's work between calls, can fail too."];
  if (versions.size > 1) notes.push(`This pools ${count(versions.size, "version")}. Choose one with --version.`);
  return { runs: [...runs.values()], left_out, notes };
}

/** Whether the call was good, or why it is no step. */
function stepOf({ canary, run, evidence, review }: Decision): boolean | Reason {
  if (canary) return "canary";
  if (run === null) return "no_run";
  // People choose which other calls to judge, and tend to choose the bad ones.
  if (!evidence?.picked) return "not_picked";
  if (evidence.good === null) return "unjudged";
  // A run's outcome marks all of its calls alike, which would pass for dependence between them.
  const own = evidence.judgments.filter(
    ({ source }) => !source.startsWith("run_") && (source !== "review" || review?.counted !== false),
  );
  const verdict = assess(Object.fromEntries(own.map(({ source, good }) => [source, good])), false);
  return verdict === "unjudged" ? "run_outcome_only" : verdict === "good";
}
