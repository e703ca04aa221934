import { type Command, InvalidArgumentError } from "commander";
import { usageError } from "../failure.js";
import { findEval, requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, refuseLedgerOptions, refuseOptions } from "../options.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  eval?: string;
  agent?: string;
  action?: string;
  pass?: number;
  groupBy?: string;
}

const views = (): Promise<typeof import("../views/calibration.js")> => import("../views/calibration.js");

export function calibrate(program: Command): void {
  program
    .command("calibrate")
    .description("measure how well a judge agrees with people")
    .argument("[file]", "CSV or JSON Lines with human and judge; - for standard input")
    .option("--pass <score>", "with a file of scores: the least that passes", score)
    .option("--group-by <column>", "with a file: give figures for each value of this column")
    .option("--eval <name>", "this eval's checks and dials, against the labels in the ledger")
    .option("--agent <name>", "evaluators' outcomes on this agent's calls, against people's")
    .option("--action <name>", "with --agent: only this action's")
    .action(async (file: string | undefined, options: Options) => {
      const { agent, eval: name } = options;
      if ([file, name, agent].filter((given) => given !== undefined).length !== 1)
        throw usageError("Give one of a file, --eval and --agent.");
      if (agent === undefined) refuseOptions(options, ["action"], "needs --agent");
      if (file !== undefined) return fromFile(file, options);
      refuseOptions(options, ["pass", "groupBy"], "goes only with a file");
      if (agent !== undefined) return fromOutcomes(agent, options);
      if (name !== undefined) return fromLabels(name, options);
    });
}

function score(text: string): number {
  if (!/^-?\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Give a number, such as 4 or 0.8.");
  return Number(text);
}

async function fromFile(file: string, options: Options): Promise<void> {
  refuseOptions(options, ["by"], "names who acts. To group the rows, use --group-by");
  refuseLedgerOptions(options, "does not go with a file, which is read in place of a ledger");
  const { groupBy: group_by, pass } = options;
  const result = await (await import("../../features/evals/calibrate/calibrate.js")).calibrate({
    file,
    group_by,
    pass,
  });
  await report(options, result, async () => (await views()).calibrationView(result, "row", group_by ?? ""));
}

async function fromOutcomes(agent: string, options: Options): Promise<void> {
  const { calibrateOutcomes } = await import("../../features/evals/calibrate/decisions.js");
  const query = { agent, action: options.action };
  const result = await withRungs(options, async (rungs) => {
    const found = await calibrateOutcomes(rungs, query);
    if (found.groups.length === 0) await requireInPolicy(rungs, query);
    return found;
  });
  await report(options, result, async () => (await views()).calibrationView(result, "picked call", "action"));
}

async function fromLabels(name: string, options: Options): Promise<void> {
  const found = await withRungs(options, (rungs) => findEval(rungs, name));
  const scorers = found.scorers.map(({ name, agreement, judges }) => ({
    name,
    ...agreement,
    judges: judges.map(({ judge, agreement }) => ({ judge, ...agreement })),
  }));
  const result = { eval: name, ...found.evidence.agreement, scorers };
  await report(options, result, async () => (await views()).evalCalibrationView(found));
}
