import type { HandoffCause } from "../api/runs.js";
import { type AgentPolicy, DENIALS_IN_A_ROW } from "../policy/policy.js";
import type { Lowering } from "./events.js";

export const RUN_IDLE_MS = 3_600_000;
const FAILED_CHECKS = 2;
const DENIALS_IN_ALL = 20;

/** What has happened in a run that can narrow the rest of it. Lists hold decision ids. */
export interface RunConduct {
  denials: number;
  /** The latest denials, of which the last `in_a_row` had no other verdict between them. */
  denied: string[];
  in_a_row: number;
  failed_checks: string[];
  unknown: string | null;
  /** The first release of each action. */
  ran: { action: string; id: string }[];
  lowered: (Lowering & { time: number }) | null;
}

export const CLEAN_CONDUCT: RunConduct = {
  denials: 0,
  denied: [],
  in_a_row: 0,
  failed_checks: [],
  unknown: null,
  ran: [],
  lowered: null,
};

export function withVerdict<Run extends RunConduct>(run: Run, id: string, denied: boolean, failedCheck: boolean): Run {
  const failed_checks = failedCheck ? [...run.failed_checks, id].slice(-FAILED_CHECKS) : run.failed_checks;
  if (!denied) return Object.assign({}, run, { failed_checks, in_a_row: 0 });
  const latest = [...run.denied, id].slice(-DENIALS_IN_ALL);
  return { ...run, failed_checks, denials: run.denials + 1, denied: latest, in_a_row: run.in_a_row + 1 };
}

export function withRelease<Run extends RunConduct>(run: Run, id: string, action: string | null): Run {
  if (action === null || run.ran.some((each) => each.action === action)) return run;
  return Object.assign({}, run, { ran: [...run.ran, { action, id }] });
}

/** Why the rest of this run's writes must now go to a person, if they must. */
export function loweringOf(run: RunConduct, agent: AgentPolicy | undefined): Lowering | null {
  const lowering = (cause: HandoffCause, ids: string[]): Lowering => ({ cause, evidence: [...new Set(ids)] });
  if (run.unknown !== null) return lowering("unknown_outcome", [run.unknown]);
  if (run.failed_checks.length >= FAILED_CHECKS) return lowering("failed_checks", run.failed_checks);
  const inARow = agent?.denials_in_a_row ?? DENIALS_IN_A_ROW;
  if (run.in_a_row >= inARow) return lowering("denials_in_a_row", run.denied.slice(-inARow));
  if (run.denials >= DENIALS_IN_ALL) return lowering("denials", run.denied);
  const blanket = agent?.ratchet.filter(({ deny, hold }) => deny.length + hold.length === 0) ?? [];
  const trigger = run.ran.find(({ action }) => blanket.some(({ after }) => after === action));
  return trigger ? lowering("ratchet", [trigger.id]) : null;
}

/** The action that has run and so, by a ratchet, denies or holds this one. */
export function ratchetOn(
  run: RunConduct | undefined,
  agent: AgentPolicy,
  action: string,
  kind: "deny" | "hold",
): string | null {
  const ratchet = agent.ratchet.find(
    (each) => each[kind].includes(action) && run?.ran.some((ran) => ran.action === each.after),
  );
  return ratchet?.after ?? null;
}

export function describeLowering(cause: HandoffCause): string {
  const causes: Record<HandoffCause, string> = {
    failed_checks: "calls have repeatedly failed their checks",
    denials_in_a_row: "too many calls in a row were denied",
    denials: `${DENIALS_IN_ALL} calls were denied`,
    unknown_outcome: "nobody knows whether an earlier call took effect",
    ratchet: "an action has run that narrows what may follow",
    gave_up: "it could not be finished",
  };
  return `The rest of this run's writes go to a person, because ${causes[cause]}.`;
}
