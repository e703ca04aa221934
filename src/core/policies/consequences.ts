import type { AppliedPolicy } from "../../api/administration.js";
import { RUNGS, type Rung } from "../../api/common.js";
import { meterOf } from "../../gate/limits.js";
import { isAbove } from "../../ladder/rungs.js";
import { counted } from "../../ladder/wording.js";
import { joinKey } from "../../ledger/events.js";
import { formatDuration } from "../../policy/duration.js";
import { evalWarnings } from "../../policy/evals.js";
import { findAction, findAgent } from "../../policy/match.js";
import type { ActionPolicy, Limit, Policy } from "../../policy/policy.js";
import { ToolIndex } from "../../policy/tool-index.js";
import type { View } from "../../store/transaction.js";
import { usedOf } from "../decisions/meters.js";
import { versionsOf } from "../standings/lookup.js";
import { refOf, STANDINGS, standingKey } from "../standings/tables.js";
import { recentPolicies } from "./history.js";

type Effects = AppliedPolicy["effects"];
type Warning = AppliedPolicy["warnings"][number];
type Finding = Pick<Warning, "code" | "message">;

/** A rename may take two steps: one policy removes the action, and a later one adds it under another name. */
const POLICIES_SEARCHED = 10;

interface Entry {
  agent: string;
  action: ActionPolicy;
}

/** Completes the effects of a policy that has just replaced `previous`, and finds what its author may not expect. */
export async function consequencesOf(
  view: View,
  previous: Policy,
  policy: Policy,
  reconciled: Effects,
): Promise<Pick<AppliedPolicy, "effects" | "warnings">> {
  const effects: Effects = [];
  for (const effect of reconciled) {
    const { rung } = (await view.rows.require(STANDINGS, standingKey(effect))).step;
    effects.push(effect.effect === "new_attempt" ? effect : { ...effect, rung });
  }
  for (const { agent, action } of missingFrom(policy, [previous])) {
    for (const standing of await versionsOf(view, { agent, action: action.name })) {
      effects.push({ ...refOf(standing), effect: "removed", rung: standing.step.rung });
    }
  }

  const removed = missingFrom(policy, [previous, ...(await recentPolicies(view, POLICIES_SEARCHED))]);
  const removedTools = new ToolIndex();
  for (const [position, { action }] of removed.entries()) {
    for (const tool of action.tools) removedTools.add(tool, position);
  }
  const warnings: Warning[] = [];
  for (const entry of entriesOf(policy)) {
    const before = counterpart(previous, entry);
    const findings = before
      ? [...(await ignoredStart(view, entry, before)), ...(await newLimits(view, entry, before))]
      : [];
    const taken = new Set<Entry>();
    for (const tool of entry.action.tools) {
      for (const { position } of removedTools.overlapping(tool)) {
        const former = removed[position] as Entry;
        // Another agent's tools pass on only when that agent is gone, as after a rename of the agent.
        const isHeir =
          former.agent === entry.agent || (!findAgent(policy, former.agent) && !findAgent(previous, entry.agent));
        if (isHeir && (!before?.tools.includes(tool) || counterpart(previous, former))) taken.add(former);
      }
    }
    for (const former of taken) findings.push(...(await takeover(view, entry, former)));
    warnings.push(...findings.map((finding) => ({ agent: entry.agent, action: entry.action.name, ...finding })));
  }
  for (const { agent, action, ...rest } of policy.evals ?? []) {
    for (const message of evalWarnings(rest)) warnings.push({ agent, action, code: "judge_family", message });
  }
  return { effects, warnings };
}

function entriesOf({ agents }: Policy): Entry[] {
  return agents.flatMap(({ name, actions }) => actions.map((action) => ({ agent: name, action })));
}

function counterpart(policy: Policy, { agent, action }: Entry): ActionPolicy | undefined {
  const found = findAgent(policy, agent);
  return found && findAction(found, action.name);
}

/** Each as the first of the `earlier` policies to have it defined it. */
function missingFrom(policy: Policy, earlier: Policy[]): Entry[] {
  const missing = new Map<string, Entry>();
  for (const entry of earlier.flatMap(entriesOf)) {
    const key = joinKey(entry.agent, entry.action.name);
    if (!missing.has(key) && !counterpart(policy, entry)) missing.set(key, entry);
  }
  return [...missing.values()];
}

function titleOf({ agent, action }: Entry): string {
  return `${agent} ${action.name}`;
}

/** The rungs that an action's versions are on, lowest first. */
async function rungsOf(view: View, { agent, action }: Entry): Promise<Rung[]> {
  const standings = await versionsOf(view, { agent, action: action.name });
  return RUNGS.filter((rung) => standings.some(({ step }) => step.rung === rung));
}

async function ignoredStart(view: View, entry: Entry, before: ActionPolicy): Promise<Finding[]> {
  const { start } = entry.action;
  const rung = start === before.start ? undefined : (await rungsOf(view, entry)).find((each) => each !== start);
  if (rung === undefined) return [];
  const command = isAbove(start, rung)
    ? `rungs promote ${titleOf(entry)} --grant --to ${start} --reason TEXT`
    : `rungs demote ${titleOf(entry)} --to ${start}`;
  const message = `\`start: ${start}\` has no effect on ${titleOf(entry)}, which has already started and stays ${rung}. To move it, run \`${command}\`.`;
  return [{ code: "start_ignored", message }];
}

async function newLimits(view: View, entry: Entry, before: ActionPolicy): Promise<Finding[]> {
  const isNew = (limit: Limit): boolean =>
    !before.limits.some((old) => meterOf(old) === meterOf(limit) && (old.per === "run") === (limit.per === "run"));
  const limits = entry.action.limits.filter(isNew);
  // A limit that comes back still has what it counted before.
  const used = await usedOf(view, entry.agent, { ...entry.action, limits }, undefined);
  return limits
    .filter((_, index) => used[index] === 0n)
    .map((limit) => ({
      code: "limit_reset",
      message: `The limit of ${describeLimit(limit)} on ${titleOf(entry)} starts from zero: earlier calls do not count towards it.`,
    }));
}

function describeLimit({ sum, max, per }: Limit): string {
  return `${sum === null ? counted(max, "call") : `${max} for \`${sum}\``} per ${per === "run" ? per : formatDuration(per)}`;
}

async function takeover(view: View, entry: Entry, former: Entry): Promise<Finding[]> {
  const findings: Finding[] = [];
  const takes = `${titleOf(entry)} takes tools of the removed ${titleOf(former)}`;
  const [had] = await rungsOf(view, former);
  const has = (await rungsOf(view, entry)).at(-1);
  if (had && has && isAbove(has, had)) {
    const message = `${takes}, which was ${had}, and is ${has}: a demotion or a cap does not follow the tools. To keep it, run \`rungs demote ${titleOf(entry)} --to ${had}\`.`;
    findings.push({ code: "rung_raised", message });
  }
  if (former.action.limits.length > 0) {
    const limits = former.action.limits.map(describeLimit).join("; ");
    findings.push({
      code: "limit_reset",
      message: `${takes}. What that had used of its limits (${limits}) no longer counts.`,
    });
  }
  return findings;
}
