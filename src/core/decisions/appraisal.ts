import type { CheckResult } from "../../api/decisions.js";
import { type Authority, DECISION_REVIEWED, type Release } from "../../gate/events.js";
import { type Charge, meter } from "../../gate/limits.js";
import { afterOthers, strictestOf } from "../../gate/strictest.js";
import { asObserved, type Ruling, refusalOf, rulingOf, type Situation } from "../../gate/verdict.js";
import { type Step, stepForRun } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import type { Variables } from "../../policy/conditions.js";
import { actionsOf, findAgent, type Match, matchTool } from "../../policy/match.js";
import { matchCall } from "../../policy/match-call.js";
import { type ActionPolicy, type AgentPolicy, DEFAULT_TIMES } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { type Binding, holdAgainstPlan } from "../plans/binding.js";
import { currentPolicy } from "../policies/current.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import { findRun, type RunRow, startOf } from "../runs/table.js";
import { isRetired } from "../standings/lookup.js";
import { standingFor } from "../standings/opening.js";
import type { StandingRow } from "../standings/tables.js";
import { STOPPED, type StopRow, stopOn } from "../stops/table.js";
import { runChecks, type UrlAnswers, type UrlCheck } from "./checks.js";
import { usedOf } from "./meters.js";
import { BLOCKED, DECISIONS, REPEATS, scopedKey } from "./tables.js";

export interface Candidate {
  agent: string;
  version: string;
  run: string | null;
  variables: Variables;
  fingerprint: string;
  /** A person has looked at this very call, so what was said of others like it no longer holds it back. */
  approved?: boolean;
  /** A call that is only waiting uses nothing up, so limits are left for its release. */
  waiting?: boolean;
  /** The action under which it was held. */
  action?: string | null;
}

/** A call held against the policy, the ladder and the run as they stand now. */
export interface Appraisal {
  agent: AgentPolicy | undefined;
  policy_version: number | null;
  matched: { action: ActionPolicy; standing: StandingRow; step: Step } | null;
  /** What enforcement says, even in observe mode. It is provisional while any check is `pending`. */
  ruling: Ruling;
  checks: CheckResult[];
  pending: UrlCheck[];
  charges: Charge[];
  earlier: string | null;
  run: RunRow | undefined;
  binding: Binding | null;
  /** For a shell line, the action of each of its commands. */
  actions?: ActionPolicy[];
}

/** A call with all that is the same for each action in it. */
interface Setting {
  call: Candidate;
  answers: UrlAnswers;
  agent: AgentPolicy | undefined;
  policy_version: number | null;
  match: Match;
  run: RunRow | undefined;
}

export async function appraise(tx: Transaction, call: Candidate, answers: UrlAnswers): Promise<Appraisal> {
  const current = await currentPolicy(tx);
  const agent = current ? findAgent(current.policy, call.agent) : undefined;
  const match: Match = agent ? await matchCall(agent, call.variables) : { action: null, error: null };
  // A policy applied since the run's last call may have a ratchet that the run has already set off.
  await lowerRunIfDue(tx, call);
  const policy_version = current?.policy_version ?? null;
  const setting = { call, answers, agent, policy_version, match, run: await findRun(tx, call) };
  return match.parts ? appraiseLine(tx, setting) : appraiseAs(tx, setting, match.action);
}

/** Each action of a shell line rules on it, and is charged for it. The strictest alone gets the decision and its evidence. */
async function appraiseLine(tx: Transaction, setting: Setting): Promise<Appraisal> {
  const actions = actionsOf(setting.match);
  const parts: Appraisal[] = [];
  for (const action of setting.match.action ? actions : [...actions, null])
    parts.push(await appraiseAs(tx, setting, action));
  const { owner, ruling } = strictestOf(parts, setting.call.action);
  const { matched } = owner;
  return {
    ...owner,
    matched: matched && { ...matched, action: hidingAll(matched.action, setting.match) },
    ruling,
    pending: parts.flatMap(({ pending }) => pending),
    charges: parts.flatMap((part) => part.charges.map((charge) => ({ ...charge, action: part.matched?.action.name }))),
    actions,
  };
}

/** An action must hide what the others of its line hide, from the ledger and from its URL checks alike. */
function hidingAll(action: ActionPolicy, match: Match): ActionPolicy {
  const more = actionsOf(match).flatMap(({ redact }) => redact.filter((field) => !action.redact.includes(field)));
  return more.length === 0 ? action : { ...action, redact: [...new Set([...action.redact, ...more])] };
}

async function appraiseAs(tx: Transaction, setting: Setting, action: ActionPolicy | null): Promise<Appraisal> {
  const { call, answers, agent, policy_version, match, run } = setting;
  const { variables } = call;
  let matched: Appraisal["matched"] = null;
  if (policy_version !== null && agent && action) {
    const standing = await standingFor(tx, { agent, action, policy_version }, call.version);
    matched = { action, standing, step: stepForRun(standing, startOf(run)) };
  }
  const match_error = match.action ? null : match.error;
  const unresolved = action ? null : (match.parts?.unresolved ?? null);
  const others = match.parts?.actions.filter((other) => other !== action) ?? [];

  const used = matched ? await usedOf(tx, call.agent, matched.action, run) : [];
  const { charges, breach } = meter(matched?.action.limits ?? [], used, variables);
  const repeat =
    call.run === null ? undefined : await tx.rows.get(REPEATS, await scopedKey(tx.rows, call, call.fingerprint));
  const couldBeAny = match_error !== null || (unresolved !== null && agent?.mode === "observe");
  const stop =
    agent && couldBeAny
      ? await stopOnTool(tx, agent, variables)
      : await stopOn(tx, { agent: call.agent, action: action?.name ?? null });
  const plan = run?.plans?.binding;
  const binding = plan && matched ? await holdAgainstPlan(tx, plan, call, matched.action) : null;
  const situation: Situation = {
    variables,
    agent_name: call.agent,
    has_policy: policy_version !== null,
    agent,
    matched: matched && { action: matched.action, rung: matched.step.rung },
    match_error,
    unresolved,
    stop: await describeStop(tx, stop),
    rejection: repeat?.rejected && !call.approved ? await describeRejection(tx, repeat.rejected) : null,
    breach: call.waiting ? null : breach,
    retired: await isRetired(tx, call),
    unknown: (await tx.rows.get(BLOCKED, joinKey(call.agent, call.fingerprint)))?.ids[0] ?? null,
    edited_before: Boolean(repeat?.edited),
    run: agent && others.length > 0 ? afterOthers(run, agent, others) : run,
    plan: binding?.standing ?? null,
  };
  const refusal = refusalOf(situation);
  const { results: checks, pending } =
    matched && !refusal
      ? runChecks(call.agent, hidingAll(matched.action, match), variables, answers)
      : { results: [], pending: [] };
  const earlier = situation.unknown ?? repeat?.rejected ?? repeat?.edited ?? repeat?.latest ?? null;
  const ruling = refusal ?? rulingOf(situation, checks);
  return {
    agent,
    policy_version,
    matched,
    ruling,
    checks,
    pending,
    charges,
    earlier,
    run,
    binding,
  };
}

/** When a `when` breaks or a line is unresolved, the call may belong to any action that lists its tool. Observe mode would let it run. */
async function stopOnTool(tx: Transaction, agent: AgentPolicy, variables: Variables): Promise<StopRow | undefined> {
  for (const action of agent.actions) {
    const stop = await stopOn(tx, { agent: agent.name, action: action.name });
    if (stop && matchTool({ ...agent, actions: [{ ...action, when: null, paths: undefined }] }, variables).action)
      return stop;
  }
  return undefined;
}

async function describeStop(tx: Transaction, stop: StopRow | undefined): Promise<string | null> {
  if (!stop) return null;
  const reason = (await tx.content(STOPPED, stop.seq))?.reason;
  return `Stopped by ${stop.by}${reason ? `: ${reason}` : "."}`;
}

async function describeRejection(tx: Transaction, id: string): Promise<string> {
  const { review } = await tx.rows.require(DECISIONS, id);
  const reason = (await tx.content(DECISION_REVIEWED, review?.seq ?? null))?.reason;
  return `This call was already rejected by ${review?.by}${reason ? `: ${reason}` : "."}`;
}

/** The verdict that is given, once the agent's mode has had its say, with all that it rests on. */
export function conclude(
  appraisal: Appraisal,
  enforced: Ruling,
  now: number,
): { ruling: Ruling; authority: Authority; release: Release | null } {
  const { agent, matched, policy_version, checks, charges, binding, actions } = appraisal;
  const mode = agent?.mode ?? "enforce";
  const ruling = mode === "observe" ? asObserved(enforced) : enforced;
  const { rung = null, basis = null, receipt = null } = matched?.step ?? {};
  const would = mode === "observe" ? { verdict: enforced.verdict, rule: enforced.rule } : null;
  const authority = {
    verdict: ruling.verdict,
    rule: ruling.rule,
    mode,
    would,
    rung,
    basis,
    receipt,
    policy_version,
    checks,
    plan: binding?.plan,
  };
  if (ruling.verdict !== "execute") return { ruling, authority, release: null };
  const action = matched?.action;
  const repeatable =
    action !== undefined && (actions ?? [action]).every((each) => each.idempotent || each.effect === "read");
  return {
    ruling,
    authority,
    release: {
      result_due_at: now + (action ?? DEFAULT_TIMES).result_timeout_ms,
      charges,
      repeatable,
      planned: binding?.charge,
      actions: actions?.map(({ name }) => name),
    },
  };
}
