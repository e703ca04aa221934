import type * as Plan from "../../features/planning/answers.js";
import type { Checker } from "../../features/planning/chain.js";
import type { Measured } from "../../features/planning/measure.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number } from "../terminal/words.js";
import { indent, wrap } from "../terminal/wrap.js";
import { measuredView, ranged, share } from "./plan-measured.js";

export function planView(answer: Text[], assumptions: string[], measured: Measured | null): Text[] {
  const assumed = [toned("bold", "Assumptions"), ...assumptions.flatMap((line) => indent(toned("dim", line)))];
  return paragraphs(answer, measured ? measuredView(measured) : [], assumed);
}

function amount(value: number): string {
  return value >= 1e12 ? value.toExponential(1) : number(Number(value < 1 ? value.toPrecision(2) : value.toFixed(1)));
}

export function chainView({ rate, given, success }: Plan.ChainAnswer): Text[] {
  return wrap(
    `At ${ranged(rate, share)} a step, a task of ${count(given.steps, "step")} succeeds ${ranged(success, share)} of the time.`,
  );
}

export function stepsView({ rate, given, steps }: Plan.StepsAnswer): Text[] {
  const start = `At ${ranged(rate, share)} a step, success`;
  if (Number.isFinite(steps.value))
    return wrap(`${start} falls to ${share(given.threshold)} after ${ranged(steps, amount)} steps.`);
  const soonest = steps.low === undefined ? "never falls" : `takes at least ${amount(steps.low)} steps to fall`;
  return wrap(`${start} ${soonest} to ${share(given.threshold)}.`);
}

function checkerText(checker: Checker): string {
  return `A check costs ${count(checker.check_cost, "step")}, and flags ${share(checker.catch)} of wrong results and ${share(checker.false_alarm)} of right ones.`;
}

function prospectsTable(rows: Record<string, Plan.Prospects>): Text[] {
  return table(
    ["PLAN", "SUCCESS", "WRONG, UNSEEN", "GAVE UP", "MEAN COST", "PER SUCCESS"],
    Object.entries(rows).map(([name, { success, wrong, gave_up, cost, cost_per_success }]) => ({
      cells: [
        name,
        ...[success, wrong, gave_up].map((each) => ranged(each, share)),
        ...[cost, cost_per_success].map((each) => ranged(each, amount)),
      ],
    })),
  );
}

export function verifierView({ rate, given, unchecked, repaired, retried, false_alarms }: Plan.VerifierAnswer): Text[] {
  return paragraphs(
    wrap(
      `${count(given.steps, "step")} at ${ranged(rate, share)}, each checked. ${checkerText(given)} A repair costs ${count(given.repair_cost, "step")}.`,
    ),
    prospectsTable({ unchecked, repaired, [`retried, ${triesText(given.tries)}`]: retried }),
    given.false_alarm > 0 ? [`False alarms in one pass through the task: ${ranged(false_alarms, amount)}.`] : [],
  );
}

export function checkpointsView({ rate, given, unchecked, checkpointed }: Plan.CheckpointsAnswer): Text[] {
  const { steps, every, tries } = given;
  return paragraphs(
    wrap(
      `${count(steps, "step")} at ${ranged(rate, share)}, with a check every ${number(Math.min(every, steps))} and ${triesText(tries)}. ${checkerText(given)}`,
    ),
    prospectsTable({ unchecked, checkpointed }),
  );
}

function triesText(tries: number): string {
  return `${number(tries)} ${tries === 1 ? "try" : "tries"}`;
}

export function intervalView({ rate, given, young_daly, seen_at_once, seen_at_check }: Plan.IntervalAnswer): Text[] {
  if (rate.low === undefined && (rate.value === 0 || rate.value === 1))
    return [
      rate.value === 0
        ? "Every step fails, so no interval finishes the task."
        : "No step fails, so no checkpoint pays.",
    ];
  const rows = Object.entries({
    "Young–Daly": young_daly,
    "exact, a failure shows at once": seen_at_once,
    "exact, only the check finds it": seen_at_check,
  }).map(([name, { steps, overhead }]) => ({ cells: [name, ranged(steps, amount), ranged(overhead, share)] }));
  return paragraphs(
    wrap(`Steps succeed at ${ranged(rate, share)}, and a checkpoint costs ${count(given.check_cost, "step")}.`),
    table(["RULE", "STEPS BETWEEN CHECKS", "OVERHEAD"], rows),
  );
}

const PAYS = { yes: "it pays", no: "it does not pay", unclear: "the runs do not show whether it pays" };

export function breakEvenView({ rate, verified, unverified }: Plan.BreakEvenAnswer): Text[] {
  const line = (found: Plan.BreakEven | null, relation: "above" | "at least"): string | null => {
    if (found === null) return null;
    const { break_even, pays } = found;
    if (break_even > 1 || (break_even === 1 && relation === "above"))
      return "never pays: even a flawless agent costs as much as the work by hand, or more";
    const needs =
      break_even === 0 && relation === "at least"
        ? "pays at any success"
        : `success must be ${relation} ${share(break_even)}`;
    return pays === null ? needs : `${needs}, so ${PAYS[pays]}`;
  };
  return fields([
    ["Success", rate && ranged(rate, share)],
    ["Verified", line(verified, "above")],
    ["Unverified", line(unverified, "at least")],
  ]);
}

export function trialsView({ rate, given, trials, trials_looking_often, at_rate }: Plan.TrialsAnswer): Text[] {
  const allowing = given.failures === 0 ? "with no failure" : `with at most ${count(given.failures, "failure")}`;
  const sized = (): string | null => {
    if (!rate || !at_rate) return null;
    const agent = `an agent at ${ranged(rate, share)}`;
    if (Number.isFinite(at_rate.trials.value))
      return `${ranged(at_rate.trials, amount)} trials, allowing ${ranged(at_rate.failures, amount)} to fail, pass ${agent} at least ${share(given.power)} of the time`;
    const best = at_rate.trials.low ?? Number.POSITIVE_INFINITY;
    const hope = Number.isFinite(best) ? `; the top of its interval would take ${count(best, "trial")}` : "";
    return `${agent} is ${rate.value > given.claim ? "too near the claim to size a test for" : "not above the claim"}${hope}`;
  };
  return [
    ...wrap(`To show that success is above ${share(given.claim)}, with ${share(given.confidence)} confidence:`),
    ...fields([
      ["Fixed test", `${count(trials, "trial")} ${allowing}`],
      ["The ladder's test", `${count(trials_looking_often, "trial")} ${allowing}; it may be read after each one`],
      ["Likely to pass", sized()],
    ]),
  ];
}
