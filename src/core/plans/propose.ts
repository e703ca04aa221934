import { RungsError } from "../../api/errors.js";
import { snapshotObject } from "../../api/json.js";
import type { Plan, PlanInput } from "../../api/plans.js";
import { type Bounds, valuesOf } from "../../gate/plan.js";
import { Redaction } from "../../gate/redaction.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { stepForRun } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { canonical } from "../../ledger/json.js";
import { candidateActions } from "../../policy/match.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { fieldsToRedact } from "../decisions/secrets.js";
import { parseInput } from "../input.js";
import { requireAction, requireAgent } from "../policies/current.js";
import { findRun, type RunRow, startOf } from "../runs/table.js";
import type { Session } from "../session.js";
import { standingFor } from "../standings/opening.js";
import { hasRunOut } from "./binding.js";
import { planInput } from "./input.js";
import { planView } from "./read.js";
import { PLAN_PROPOSED, PLANS, type PlanRow, type StepFacts } from "./tables.js";

/** A person must be able to read all of it, and every call of the run is held against it. */
const MAX_PLAN_CHARACTERS = 64 * 1024;
const PLANS_PER_DAY = 20;

/** The same proposal again reaches the same plan, in whatever state it now is. */
export async function proposePlan({ store, identity }: Session, agent: string, input: PlanInput): Promise<Plan> {
  authorize(identity, "put calls to the gate", agent);
  const {
    run,
    summary,
    context = {},
    subject,
    steps: given,
    version = DEFAULT_VERSION,
  } = parseInput(planInput, snapshotObject(input, "plan"));
  const steps = given.map((step) => ({ ...step, args: step.args as Bounds, purpose: step.purpose ?? null }));
  const text = canonical([version, summary, steps]);
  if (text.length + JSON.stringify(context).length > MAX_PLAN_CHARACTERS)
    throw new RungsError("too_large", "A plan is at most 65,536 characters as JSON.");

  return store.write(async (tx) => {
    const policy = await requireAgent(tx, agent);
    const fingerprint = tx.keyed.fingerprint("plan", text);
    const current = await findRun(tx, { agent, run });
    const known = await sameProposal(tx, { agent, run }, current, fingerprint);
    if (known) return planView(tx, known);

    const facts: StepFacts[] = [];
    const covered: ActionPolicy[] = [];
    for (const [index, { tool, max_calls, args }] of steps.entries()) {
      const actions = candidateActions(policy, tool);
      if (actions.length === 0) throw new RungsError("invalid_input", `steps.${index}: No action covers ${tool}.`);
      refuseSecrets(index, args, actions);
      facts.push({ tool, max_calls, actions: await rungsOf(tx, { agent, version }, actions, current) });
      covered.push(...actions);
    }
    if (!facts.some(({ actions }) => actions.some(({ proceeds }) => proceeds))) {
      const why = "each is below assisted or needs several approvers. Make the calls one by one.";
      throw new RungsError("not_earned", `No step could proceed on a plan: ${why}`);
    }

    const plan = tx.newId("plan");
    const expires_at = tx.now + Math.min(...covered.map(({ expires_ms }) => expires_ms));
    const idle_ms = Math.min(...covered.map(({ approval_ttl_ms }) => approval_ttl_ms));
    await tx.record(
      PLAN_PROPOSED,
      {
        plan,
        agent,
        run,
        version,
        by: identity.name,
        fingerprint,
        subject: subject && tx.keyed.fingerprint("subject", subject),
        steps: facts,
        expires_at,
        idle_ms,
      },
      {
        summary,
        context: new Redaction(fieldsToRedact(policy, null)).maskObject(context),
        steps: steps.map(({ args, purpose }) => ({ args, purpose })),
      },
    );
    return planView(tx, await tx.rows.require(PLANS, plan));
  });
}

/** Nobody is asked twice about a plan that they turned down, and an approved one is not filled up again. */
async function sameProposal(
  tx: Transaction,
  { agent, run }: { agent: string; run: string },
  current: RunRow | undefined,
  fingerprint: string,
): Promise<PlanRow | undefined> {
  const recent = await tx.rows.find(PLANS, `run = ? ORDER BY key DESC LIMIT ${PLANS_PER_DAY}`, [joinKey(agent, run)]);
  const stands = (row: PlanRow): boolean =>
    current?.plans !== undefined && !/^(replaced|expired|ended)$/.test(row.state) && !hasRunOut(row, tx.now);
  const known = recent.find((row) => row.fingerprint === fingerprint && stands(row));
  if (!known && (recent[PLANS_PER_DAY - 1]?.time ?? -Infinity) > tx.now - DAY_MS)
    throw new RungsError("too_large", `A run may propose ${PLANS_PER_DAY} plans in a day. Make the calls one by one.`);
  return known;
}

/** A plan is stored and shown as it is, so it must not spell out what the policy hides. */
function refuseSecrets(index: number, bounds: Bounds, actions: ActionPolicy[]): void {
  const redaction = new Redaction(actions.flatMap(({ redact }) => redact));
  for (const [name, bound] of Object.entries(bounds)) {
    for (const value of "max" in bound ? [bound.max] : valuesOf(bound)) redaction.maskObject({ [name]: value });
    if (redaction.hidAnything) {
      const fault = "The policy redacts this, so its bound must be { any: true }.";
      throw new RungsError("invalid_input", `steps.${index}.args.${name}: ${fault}`);
    }
  }
}

async function rungsOf(
  tx: Transaction,
  { agent, version }: { agent: string; version: string },
  actions: ActionPolicy[],
  run: RunRow | undefined,
): Promise<StepFacts["actions"]> {
  const found: StepFacts["actions"] = [];
  for (const { name: action, effect, approvers } of actions) {
    const standing = await standingFor(tx, await requireAction(tx, { agent, action }), version);
    const { rung, basis } = stepForRun(standing, startOf(run));
    const oneIsEnough = rung === "autonomous" || (approvers?.count ?? 1) === 1;
    found.push({ action, effect, rung, basis, proceeds: isAbove(rung, "advisory") && oneIsEnough });
  }
  return found;
}
