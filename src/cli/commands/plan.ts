import type { Command } from "commander";
import type { Estimate } from "../../features/planning/estimate.js";
import { MAX_FAILURES } from "../../features/planning/trials.js";
import { usageError } from "../failure.js";
import { amount, innerRate, positiveAmount, rate, wholeNumber } from "../number-options.js";
import { refuseOptions } from "../options.js";
import { addRateOptions, findRate, type RateOf, type RateOptions, required } from "../plan-rate.js";
import { report } from "../terminal/print.js";
import type { Text } from "../terminal/text.js";

type Answers = typeof import("../../features/planning/answers.js");
type Views = typeof import("../views/plan.js");
type Numbers<Name extends string> = RateOptions & Record<Name, number>;
type Checking = "steps" | "tries" | "catch" | "falseAlarm" | "checkCost";

const count = wholeNumber(1, 1e9);

export function plan(program: Command): void {
  const group = program
    .command("plan")
    .description("calculate a long task's odds, and what checks would gain")
    .addHelpText("after", "\nThis is a calculator. To answer an agent's plan for a run, use `rungs flight-plans`.");
  const question = (name: string, description: string, of: RateOf = "step"): Command =>
    addRateOptions(group.command(name).description(description), of);
  const chained = (name: string, description: string): Command =>
    question(name, description).requiredOption("--steps <number>", "the steps in the task", count);
  const checked = (name: string, description: string): Command =>
    chained(name, description)
      .option("--false-alarm <rate>", "the share of right results that a check flags", rate, 0)
      .option("--check-cost <steps>", "what a check costs", amount, 0)
      .option("--tries <number>", "the tries allowed, the first included", count, 3);

  chained("chain", "the chance that every step of a task succeeds").action((options: Numbers<"steps">) =>
    answer(
      options,
      "step",
      (it, p) => it.planChain(required(p), { steps: options.steps }),
      (it) => it.chainView,
    ),
  );

  question("steps", "how many steps it takes for that chance to fall to a threshold")
    .option("--threshold <rate>", "the chance", innerRate, 0.5)
    .action(({ threshold, ...options }: Numbers<"threshold">) =>
      answer(
        options,
        "step",
        (it, p) => it.planSteps(required(p), { threshold }),
        (it) => it.stepsView,
      ),
    );

  checked("verifier", "the gain from checking every step, and its cost")
    .requiredOption("--catch <rate>", "the share of wrong results that a check flags", rate)
    .option("--repair-cost <steps>", "what it costs to put a flagged step right", amount, 1)
    .action((options: Numbers<Checking | "repairCost">) => {
      const given = { ...checking(options), repair_cost: options.repairCost };
      return answer(
        options,
        "step",
        (it, p) => it.planVerifier(required(p), given),
        (it) => it.verifierView,
      );
    });

  checked("checkpoints", "the gain from checking every few steps, and retrying from the last good state")
    .requiredOption("--every <steps>", "the steps between checks", count)
    .option("--catch <rate>", "the share of wrong segments that a check flags", rate, 1)
    .action((options: Numbers<Checking | "every">) => {
      const given = { ...checking(options), every: options.every };
      return answer(
        options,
        "step",
        (it, p) => it.planCheckpoints(required(p), given),
        (it) => it.checkpointsView,
      );
    });

  question("interval", "the number of steps between checkpoints that wastes the least work")
    .requiredOption("--check-cost <steps>", "what a checkpoint costs", positiveAmount)
    .action(({ checkCost: check_cost, ...options }: Numbers<"checkCost">) =>
      answer(
        options,
        "step",
        (it, p) => it.planInterval(required(p), { check_cost }),
        (it) => it.intervalView,
      ),
    );

  question("break-even", "the success at which an agent beats doing the task by hand", "run")
    .requiredOption("--attempt <cost>", "what the agent's attempt costs", amount)
    .requiredOption("--manual <cost>", "what the task costs by hand", positiveAmount)
    .option("--verification <cost>", "what it costs to verify an attempt", amount)
    .option("--value <amount>", "unverified: what a right result is worth", positiveAmount)
    .option("--loss <amount>", "unverified: the harm that a wrong one does", amount)
    .action(breakEven);

  question("trials", "how many trials it takes to support a claim", "run")
    .requiredOption("--claim <rate>", "the success to be shown", innerRate)
    .option("--confidence <rate>", "how surely", innerRate, 0.95)
    .option("--failures <number>", "the failures to allow for", wholeNumber(0, MAX_FAILURES), 0)
    .option("--power <rate>", "with a rate: the chance that such an agent passes (default: 0.8)", innerRate)
    .action(trials);
}

function checking({ steps, tries, falseAlarm, checkCost, catch: caught }: Numbers<Checking>) {
  return { steps, tries, catch: caught, false_alarm: falseAlarm, check_cost: checkCost };
}

function breakEven(
  options: Numbers<"attempt" | "manual"> & Partial<Numbers<"verification" | "value" | "loss">>,
): Promise<void> {
  const { attempt, manual, verification, value, loss } = options;
  if ((value === undefined) !== (loss === undefined)) throw usageError("Give --value and --loss together.");
  if (verification === undefined && value === undefined)
    throw usageError("Give --verification, or --value and --loss for results that nobody verifies.");
  const given = { attempt, manual, verification, value, loss };
  return answer(
    options,
    "run",
    (it, p) => it.planBreakEven(p, given),
    (it) => it.breakEvenView,
  );
}

function trials(options: Numbers<"claim" | "confidence" | "failures"> & { power?: number }): Promise<void> {
  const { claim, confidence, failures, power = 0.8 } = options;
  if ((options.rate ?? options.from ?? options.agent) === undefined)
    refuseOptions(options, ["power"], "needs --rate, --from or --agent");
  return answer(
    options,
    "run",
    (it, p) => it.planTrials(p, { claim, confidence, failures, power }),
    (it) => it.trialsView,
  );
}

async function answer<Found extends { assumptions: string[] }>(
  options: RateOptions,
  of: RateOf,
  ask: (answers: Answers, rate: Estimate | null) => Found,
  viewOf: (views: Views) => (found: Found) => Text[],
): Promise<void> {
  const { rate, measured } = await findRate(options, of);
  const found = ask(await import("../../features/planning/answers.js"), rate);
  await report(options, { ...found, measured }, async () => {
    const views = await import("../views/plan.js");
    return views.planView(viewOf(views)(found), found.assumptions, measured);
  });
}
