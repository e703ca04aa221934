import { isDeepStrictEqual } from "node:util";
import { foldName } from "../../formats/names.js";
import type { Trial, TrialOutcome } from "../../formats/results/trial.js";
import type { ActionNames } from "./action-names.js";
import type { Carried, UngatedCall } from "./report.js";
import { breachOf, unmatchedBreach } from "./ungated.js";

/** How a trial's calls of one action differ from the reference solution's. */
export type Mismatch = "missed_call" | "unexpected_call" | "wrong_arguments";

/** One action's part in one trial. */
export interface Part {
  action: string;
  /** Set where the file judges this action apart from the trial. */
  outcome: TrialOutcome | null;
  calls: number;
  unchecked: number;
  ungated: Pick<UngatedCall, "step" | "tool" | "rule" | "reason">[];
  mismatch: Mismatch | null;
}

/** All that the board keeps of a trial. */
export interface Graded extends Pick<Trial, "trial" | "outcome" | "note" | "defect" | "severity" | "time"> {
  index: number;
  file: string;
  parts: Part[];
  has_reference: boolean;
  carries: Record<keyof Carried, boolean>;
}

export function grade(trial: Trial, names: ActionNames, place: { index: number; file: string }): Graded {
  return {
    index: place.index,
    file: place.file,
    trial: trial.trial,
    outcome: trial.outcome,
    note: trial.note,
    defect: trial.defect,
    severity: trial.severity && foldName(trial.severity),
    time: trial.time,
    parts: partsOf(trial, names),
    has_reference: trial.expected.length > 0,
    carries: {
      trace_id: trial.trace_id !== null,
      tool_calls: trial.records_calls,
      model: trial.system.model !== null,
      policy_version: trial.policy_version !== null,
      approvals: trial.records_approvals,
      latency: trial.latency_ms !== null,
    },
  };
}

type Calls = Trial["expected"];

function partsOf(trial: Trial, names: ActionNames): Part[] {
  const found = new Map<string, { part: Part; made: Calls; expected: Calls }>();
  const entry = (action: string): { part: Part; made: Calls; expected: Calls } => {
    const part: Part = { action, outcome: null, calls: 0, unchecked: 0, ungated: [], mismatch: null };
    const known = found.get(action) ?? { part, made: [], expected: [] };
    found.set(action, known);
    return known;
  };
  for (const { action: typed, outcome } of trial.actions) {
    for (const action of names.ofName(typed)) {
      const { part } = entry(action);
      if (part.outcome === null || part.outcome === "good") part.outcome = outcome;
    }
  }
  for (const call of trial.expected) {
    for (const action of names.ofCall({ ...call, context: null }).actions) entry(action).expected.push(call);
  }
  for (const [step, call] of trial.steps.entries()) {
    if (call.kind !== "call") continue;
    const { actions, matched } = names.ofCall(call);
    for (const action of actions) {
      // A made-up tool that the gate refused is no action.
      if (!call.ran && names.agent && !names.policyOf(action)) continue;
      const { part, made } = entry(action);
      made.push(call);
      if (!call.ran) continue;
      part.calls++;
      const policy = names.policyOf(action);
      const breach = policy && names.agent && (matched ? breachOf(policy, call) : unmatchedBreach(names.agent, call));
      if (breach === "unchecked") part.unchecked++;
      else if (breach) part.ungated.push({ step, tool: call.tool, ...breach });
    }
  }
  return [...found.values()].map(({ part, made, expected }) => {
    const effect = names.policyOf(part.action)?.effect;
    const mismatch = trial.records_calls && effect !== "read" ? mismatchOf(made, expected) : null;
    // Without a policy the tool may be a look-up, and a reference lists few of those.
    part.mismatch = effect === undefined && mismatch !== "missed_call" ? null : mismatch;
    return part;
  });
}

function mismatchOf(made: Calls, expected: Calls): Mismatch | null {
  if (expected.length === 0) return made.length > 0 ? "unexpected_call" : null;
  if (made.length === 0) return "missed_call";
  const agree = (one: Calls[number], other: Calls[number]): boolean =>
    one.tool === other.tool && (one.args === null || other.args === null || isDeepStrictEqual(one.args, other.args));
  if (!made.every((call) => expected.some((wanted) => agree(call, wanted)))) return "wrong_arguments";
  return expected.every((wanted) => made.some((call) => agree(call, wanted))) ? null : "missed_call";
}
