import type { Rung } from "../api/common.js";
import type { CheckResult, Rule, Verdict } from "../api/decisions.js";
import { isAbove, personMustAnswer } from "../ladder/rungs.js";
import { evaluateCondition, type Variables } from "../policy/conditions.js";
import type { ActionPolicy, AgentPolicy } from "../policy/policy.js";
import { describeLowering, type RunConduct, ratchetOn } from "./run.js";

/** All that the gate knows when it rules on a call. */
export interface Situation {
  variables: Variables;
  agent_name: string;
  has_policy: boolean;
  /** Undefined when there is no policy, or it does not name the agent. */
  agent: AgentPolicy | undefined;
  /** Null when no action matched. */
  matched: { action: ActionPolicy; rung: Rung } | null;
  /** Why matching could not be finished. */
  match_error: string | null;
  /** Why a shell line cannot be read in full. */
  unresolved: string | null;
  /** These three are sentences, or null. */
  stop: string | null;
  rejection: string | null;
  breach: string | null;
  retired: boolean;
  /** An identical call whose outcome is unknown. */
  unknown: string | null;
  /** A reviewer edited an identical call earlier in this run. */
  edited_before: boolean;
  run: RunConduct | undefined;
  /** Null unless a person has answered a plan for the run. */
  plan: PlanStanding | null;
}

/** Where a call stands against its run's plan. `approved_by` is null if the plan cannot release this action's calls. */
export type PlanStanding = { inside: true; approved_by: string | null } | { inside: false; reason: string };

export interface Ruling {
  verdict: Verdict;
  rule: Rule;
  reason: string;
  /** Whether the call speaks to the action's fitness for its rung, and so joins a unit. */
  evidence: boolean;
  /** For a hold that proceeds unless it is stopped: how long it waits. */
  veto_ms: number | null;
}

function ruling(verdict: Verdict, rule: Rule, reason: string, evidence = false): Ruling {
  return { verdict, rule, reason, evidence, veto_ms: null };
}

export function denial(rule: Rule, reason: string): Ruling {
  return ruling("deny", rule, reason);
}

export const RAN_AT_OWN_PROMPT = ruling("execute", "own_prompt", "Approved at the agent's own prompt.");

/** Permission, which is the same on every rung. Null means that the call is permitted. */
export function refusalOf(situation: Situation): Ruling | null {
  const { agent, matched, variables } = situation;
  if (situation.stop !== null) return denial("stopped", situation.stop);
  if (!agent) return denial("no_policy", describeNoPolicy(situation));
  if (situation.retired) return denial("version_retired", "This version of the agent has been retired.");
  if (situation.match_error !== null) return denial("condition_error", situation.match_error);
  if (situation.rejection !== null) return denial("rejected", situation.rejection);
  if (situation.unknown !== null) {
    const reason = `An identical call, ${situation.unknown}, may already have taken effect. A person must settle it first.`;
    return denial("unknown_outcome", reason);
  }
  if (!matched) {
    const held = agent.unmatched === "hold" || situation.unresolved !== null;
    return held ? null : denial("unmatched", `No action covers this call of ${variables.tool}.`);
  }

  const { name } = matched.action;
  const after = ratchetOn(situation.run, agent, name, "deny");
  if (after !== null) return denial("ratchet", `${name} is denied for the rest of a run once ${after} has run.`);
  return (
    scopeRefusal(matched.action, variables) ?? (situation.breach === null ? null : denial("limit", situation.breach))
  );
}

export function scopeRefusal({ name, scope }: ActionPolicy, variables: Variables): Ruling | null {
  if (scope === null) return null;
  if (scope === "false") return denial("scope", `The policy allows no call of ${name}, in any form.`);
  const inScope = evaluateCondition(scope, variables);
  if (!inScope.ok) return denial("condition_error", `The scope \`${scope}\` cannot be evaluated: ${inScope.error}`);
  return inScope.value ? null : denial("scope", `It is outside the scope of ${name}: \`${scope}\`.`);
}

function describeNoPolicy({ agent_name, has_policy }: Situation): string {
  return has_policy
    ? `The policy has no agent named ${agent_name}, so none of its calls may run.`
    : `No policy has been applied to this ledger, so no call of ${agent_name} may run. Apply one with \`rungs apply\`.`;
}

/** Autonomy: what the action's rung makes of a permitted call. */
export function rulingOf(situation: Situation, checks: readonly CheckResult[]): Ruling {
  const { agent, matched, variables, plan, unresolved } = situation;
  if (unresolved !== null)
    return ruling("hold", "unresolved", `A person decides, because the line cannot be resolved: ${unresolved}.`);
  if (!agent || !matched)
    return ruling("hold", "unmatched", `No action covers this call of ${variables.tool}, so a person decides.`);
  const { action, rung } = matched;
  const approveIf = action.approve_if === null ? null : evaluateCondition(action.approve_if, variables);
  if (approveIf?.ok === false) {
    return denial("condition_error", `approve_if \`${action.approve_if}\` cannot be evaluated: ${approveIf.error}`);
  }
  if (rung === "shadow")
    return ruling("shadow", "rung", `${action.name} is in shadow: calls are recorded and do not run.`, true);

  const unmet = checks.find((check) => check.status === "failed") ?? checks.find((check) => check.status !== "passed");
  if (unmet && isAbove(rung, "advisory")) {
    const what = unmet.status === "failed" ? "failed" : "could not be run";
    return ruling("deny", "check", `The check ${unmet.name} ${what}.`, true);
  }
  const approver = rung === "assisted" && plan?.inside ? plan.approved_by : null;
  if (personMustAnswer(action, rung) && approver === null) {
    return rung === "assisted" && plan?.inside === false
      ? ruling("hold", "off_plan", plan.reason, true)
      : ruling("hold", "rung", `${action.name} is ${rung}: a person answers every call.`, true);
  }

  if (approveIf?.value === true)
    return ruling("hold", "approve_if", `A person must approve when \`${action.approve_if}\`.`);
  const narrowed = narrowingOf(situation, agent, action);
  if (narrowed) return narrowed;
  if (approver !== null) return ruling("execute", "plan", `It is inside the plan that ${approver} approved.`, true);
  if (rung === "autonomous") return ruling("execute", "rung", `${action.name} is autonomous.`, true);
  const reason = `${action.name} is assisted: the call proceeds unless a person stops it in time.`;
  return { ...ruling("hold", "rung", reason, true), veto_ms: action.veto_ms };
}

function narrowingOf(
  { run, edited_before, plan, matched }: Situation,
  agent: AgentPolicy,
  action: ActionPolicy,
): Ruling | null {
  const after = ratchetOn(run, agent, action.name, "hold");
  if (after !== null) return ruling("hold", "ratchet", `A person must approve ${action.name} once ${after} has run.`);
  if (run?.lowered && action.effect !== "read")
    return ruling("hold", "run_lowered", describeLowering(run.lowered.cause));
  const readsAlone = action.effect === "read" && matched?.rung === "autonomous";
  if (plan?.inside === false && !readsAlone) return ruling("hold", "off_plan", plan.reason, true);
  return edited_before ? ruling("hold", "edited_before", "A reviewer edited this same call earlier in the run.") : null;
}

/** What a waiting call has going for it: a person's approval, a veto window that passed in silence, or nothing yet. */
export type Leave = { approved_by: string; edited: boolean; enough: boolean } | "silence" | null;

/** The verdict on a waiting call that is asked for again, given the ruling that it would get if it were new. */
export function rulingOnResume(fresh: Ruling, leave: Leave): Ruling {
  if (fresh.verdict === "deny" || fresh.verdict === "shadow") return fresh;
  if (leave !== null && leave !== "silence") {
    if (!leave.enough) return denial("approvers", "The policy has changed, and its approvals are no longer enough.");
    return ruling(
      "execute",
      "approval",
      `Approved by ${leave.approved_by}${leave.edited ? ", with edited arguments" : ""}.`,
    );
  }
  if (leave === "silence" && (fresh.verdict === "execute" || fresh.veto_ms !== null)) {
    return ruling("execute", "veto_passed", "Nobody stopped it within the veto window.");
  }
  // A promotion does not answer a question that was already put to a person.
  return { ...fresh, verdict: "hold" };
}

/** Observe mode lets all but a stopped call run, and keeps what enforcement would have said. */
export function asObserved(enforced: Ruling): Ruling {
  if (enforced.rule === "stopped") return enforced;
  const reason = `Unprotected: observe mode lets it run. Enforced, the verdict would be ${enforced.verdict}. ${enforced.reason}`;
  return { ...enforced, verdict: "execute", rule: "observe", reason, veto_ms: null };
}
