import type { ArgumentBound, Plan, PlanStep } from "../../api/plans.js";
import { type Field, fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, time } from "../terminal/words.js";
import { rungLabel, UNPROTECTED } from "./labels.js";

export function plansView(plans: Plan[]): Text[] {
  return plans.length === 0
    ? ["No flight plan waits for an answer or is in force."]
    : paragraphs(...plans.map(planView));
}

function planView({ id, state, mode, agent, run, time: at, summary, context, steps }: Plan): Text[] {
  return [
    [toned("bold", `${id} is ${state}`), mode === "observe" ? ["  ", UNPROTECTED] : ""],
    ...fields([
      ["Run", `${run} of ${agent}, proposed ${time(at)}`],
      ["It says", summary ?? "erased"],
      ["Context", Object.keys(context).length === 0 ? null : JSON.stringify(context)],
      ...steps.map(stepField),
    ]),
  ];
}

function stepField({ tool, calls, max_calls, args, actions }: PlanStep, index: number): Field {
  return [
    `Step ${index + 1}`,
    `${tool}, ${calls} of ${count(max_calls, "call")} made`,
    ...Object.entries(args).map(
      ([name, bound]) => `${name}: ${describeBound(bound)}${bound.optional ? ", or left out" : ""}`,
    ),
    ...actions.map(({ action, effect, rung, basis, proceeds }) => [
      `${action} (${effect}), `,
      rungLabel(rung, basis),
      proceeds ? "" : ": the plan does not release it",
    ]),
  ];
}

function describeBound(bound: ArgumentBound): string {
  if ("any" in bound) return "ANYTHING";
  if ("equals" in bound) return JSON.stringify(bound.equals);
  if ("one_of" in bound) return `one of ${JSON.stringify(bound.one_of)}`;
  return `${bound.min ?? 0} to ${bound.max}${bound.sum === undefined ? "" : `, and ${bound.sum} in all`}`;
}
