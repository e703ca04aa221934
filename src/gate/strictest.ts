import { type Effect, RUNGS, type Rung } from "../api/common.js";
import { canonical } from "../ledger/json.js";
import type { ActionPolicy, AgentPolicy } from "../policy/policy.js";
import { CLEAN_CONDUCT, loweringOf, type RunConduct, withRelease } from "./run.js";
import { denial, type Ruling } from "./verdict.js";

/** The ruling on one action's commands in a shell line. `matched` is null for those that have no action. */
export interface Part {
  matched: { action: ActionPolicy; step: { rung: Rung } } | null;
  ruling: Ruling;
}

const EFFECTS: readonly Effect[] = ["read", "reversible", "irreversible"];

/**
 * The part that the decision belongs to, and the line's ruling. `heldAs` is the action of a call that is waiting. It keeps
 * that action while rungs move, unless a graver one now needs a person: an answer was given with one effect in view.
 */
export function strictestOf<P extends Part>(
  parts: P[],
  heldAs: string | null | undefined,
): { owner: P; ruling: Ruling } {
  const strictest = parts.reduce((one, other) => (compare(other, one) > 0 ? other : one));
  const kept = parts.find(({ matched }) => (matched?.action.name ?? null) === heldAs);
  const outranked = strictest.ruling.verdict === "hold" && kept && gravityOf(strictest) > gravityOf(kept);
  const owner = kept && !outranked ? kept : strictest;
  const { ruling } = strictest;
  if (ruling.verdict !== "hold") return { owner, ruling };

  const approversOf = ({ matched }: Part): string => canonical({ ...matched?.action.approvers });
  const unmet = parts.find((part) => needsApprovers(part) && approversOf(part) !== approversOf(owner));
  if (unmet) {
    const reason = `${unmet.matched?.action.name} has approvers of its own. Run its command on a line by itself.`;
    return { owner, ruling: denial("approvers", reason) };
  }
  // The veto window that was waited out is the owner's, and no other action's.
  return { owner, ruling: owner === strictest ? ruling : { ...ruling, veto_ms: null } };
}

function compare(one: Part, other: Part): number {
  const [left, right] = [orderOf(one), orderOf(other)];
  return left.map((value, at) => value - (right[at] as number)).find((difference) => difference !== 0) ?? 0;
}

function orderOf(part: Part): number[] {
  const { matched, ruling } = part;
  return [
    Number(ruling.rule === "stopped"),
    ["execute", "hold", "shadow", "deny"].indexOf(ruling.verdict),
    Number(needsApprovers(part)),
    ruling.veto_ms ?? Number.MAX_SAFE_INTEGER,
    gravityOf(part),
    matched ? -RUNGS.indexOf(matched.step.rung) : 0,
  ];
}

/** What no action covers could do anything. */
function gravityOf({ matched }: Part): number {
  return matched ? EFFECTS.indexOf(matched.action.effect) : EFFECTS.length;
}

function needsApprovers({ matched, ruling }: Part): boolean {
  return ruling.verdict === "hold" && matched?.action.approvers !== undefined;
}

/** The run as if a line's other commands had already run, so that joining two calls slips past no ratchet. */
export function afterOthers(run: RunConduct | undefined, agent: AgentPolicy, others: ActionPolicy[]): RunConduct {
  const after = others.reduce((each, { name }) => withRelease(each, "", name), run ?? CLEAN_CONDUCT);
  const lowering = after.lowered ? null : loweringOf(after, agent);
  return lowering ? { ...after, lowered: { ...lowering, time: 0 } } : after;
}
