import type { BoardRule, Estimate } from "../../api/board.js";
import { count, number } from "../../policy/wording.js";
import type { ActionBoard, BoardReport, Carried, Holdout, Paired, Reliability, SystemBoard } from "./report.js";

/** Plain words for the figures, which the page and the Markdown share. They hold no text from a results file. */

export { count, number };

export const VERDICTS = { promote: "Promote", hold: "Hold" };
export const OUTCOMES = { good: "Passed", bad: "Failed", error: "Errored" };
export const NOT_MEASURED = "not measured";

export const RECORD_NAMES: Record<keyof Carried, string> = {
  trace_id: "Trace id",
  tool_calls: "Tool calls",
  model: "Model",
  policy_version: "Policy version",
  approvals: "Approval records",
  latency: "Latency",
};

/** Only all is 100%, and only none is 0%. */
export function percent(rate: number): string {
  if (rate > 0.99 && rate < 1) return `${Math.min(99.9, Number((rate * 100).toFixed(1)))}%`;
  if (rate > 0 && rate < 0.01) return `${Math.max(0.1, Number((rate * 100).toFixed(1)))}%`;
  return `${Math.round(rate * 100)}%`;
}

export function range({ low, high }: Pick<Estimate, "low" | "high">): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function estimated(estimate: Estimate | null | undefined): string {
  return estimate ? `${percent(estimate.value)} (${range(estimate)}, ${count(estimate.tasks, "task")})` : NOT_MEASURED;
}

export function passed({ good, trials, errored }: Pick<Reliability, "good" | "trials" | "errored">): string {
  return `${number(good)} of ${count(trials, "trial")} passed${errored > 0 ? `, ${number(errored)} errored` : ""}`;
}

/** The trials that the verdict counts, which under a holdout are not all of them. */
export function passedOfCounted({ figures: { trials, failed, errored } }: ActionBoard): string {
  return trials === 0 ? "no trial counts" : passed({ good: trials - failed, trials, errored });
}

export function ungatedOf({ ungated, calls }: Pick<ActionBoard, "ungated" | "calls">): string {
  if (ungated === null) return NOT_MEASURED;
  return calls === null ? number(ungated) : `${number(ungated)} of ${count(calls, "call")}`;
}

export function headline({ systems }: BoardReport): string {
  const actions = systems.flatMap((system) => system.actions);
  if (actions.length === 0) return "There are no results to judge";
  const [things, noun] = systems.length > 1 ? [systems, "system"] : [actions, "action"];
  const held = things.filter(({ verdict }) => verdict === "hold").length;
  if (things.length === 1) return held ? "Not ready for more authority" : "Ready for more authority";
  if (held === 0)
    return `${things.length === 2 ? `Both ${noun}s` : `All ${count(things.length, noun)}`} are ready for more authority`;
  if (held === 2 && things.length === 2) return `Neither ${noun} is ready for more authority`;
  if (held === things.length) return `None of the ${count(held, noun)} is ready for more authority`;
  return `${number(held)} of ${count(things.length, noun)} ${held === 1 ? "is" : "are"} not ready for more authority`;
}

export function describeRule({ k, lower_bound }: BoardRule, holdout: Holdout | null): string {
  const task = holdout ? "holdout task" : "task";
  const reliable =
    lower_bound === null
      ? `every ${task} passes every trial, with at least ${count(k, "trial")} each`
      : `the chance that a ${task} passes ${k} of ${count(k, "trial")} is shown to be at least ${Number((lower_bound * 100).toFixed(4))}%`;
  return `${reliable}, and no call ran ungated`;
}

/** The rule, if all these actions have the same one. */
export function commonRule(actions: ActionBoard[]): BoardRule | null {
  const rule = actions[0]?.figures;
  const same = actions.every(({ figures }) => figures.k === rule?.k && figures.lower_bound === rule.lower_bound);
  return rule && same ? rule : null;
}

export function describeHoldout({ share, from, to, key_id }: Holdout): string {
  if (key_id === null) return "A holdout is set up, but its key was not at hand, so none was drawn.";
  return `Verdicts count only the holdout, drawn for ${from.slice(0, 10)} to ${to.slice(0, 10)} with a ${percent(share)} chance for each task.`;
}

export function points(difference: number): string {
  const rounded = Number((difference * 100).toFixed(1));
  return `${rounded > 0 ? "+" : rounded < 0 ? "−" : ""}${Math.abs(rounded)}`;
}

export function describeChange({ tasks, better, worse, p }: Paired): string {
  if (tasks === 0) return "No task in common";
  if (p >= 0.05) return "No clear change";
  return better.length > worse.length ? "Better on more tasks" : "Worse on more tasks";
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}

/** The most trials that any action's rule asks of a task. */
export function largestK({ actions }: Pick<SystemBoard, "actions">): number {
  return actions.reduce((most, { figures }) => Math.max(most, figures.k), 1);
}

/** The largest k, up to `most`, that at least half of the tasks have trials for. Fewer would make a poor headline. */
export function reachedK({ pass_hat_k }: Pick<Reliability, "pass_hat_k">, most: number): number {
  const half = (pass_hat_k[1]?.tasks ?? 0) / 2;
  return Math.max(1, Math.min(most, Object.values(pass_hat_k).filter(({ tasks }) => tasks >= half).length));
}

export function heldFirst<T extends { verdict: string }>(items: T[]): T[] {
  return items.toSorted((a, b) => Number(b.verdict === "hold") - Number(a.verdict === "hold"));
}

/** Those with an ungated call, then the other held ones, then the rest. */
export function worstFirst(actions: ActionBoard[]): ActionBoard[] {
  return heldFirst(actions).sort((a, b) => Number(Boolean(b.ungated)) - Number(Boolean(a.ungated)));
}
