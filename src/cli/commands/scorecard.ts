import { type Command, InvalidArgumentError } from "commander";
import { SCORECARD_GROUPS } from "../../api/scorecard.js";
import { amount, positiveInteger } from "../number-options.js";

export function scorecard(program: Command): void {
  program
    .command("scorecard")
    .description("show what agents complete, and the human work, risk and cost behind it")
    .argument("[file]", "CSV or JSON Lines with a row for each run; - for standard input (default: the ledger)")
    .option("--agent <name>", "only this agent's runs")
    .option("--action <name>", "only runs that called this action")
    .option("--version <version>", "only this version's runs")
    .option("--since <time>", "only runs that began at or after this time, or within an age such as 30d")
    .option("--until <time>", "only runs that began before this time")
    .option("--group-by <fields>", "any of agent, action and version, and one of day, week and month", groupings)
    .option("--hourly-rate <price>", "the price of a person's hour", amount)
    .option("--setup-cost <cost>", "one-off work, shared equally among the runs", amount)
    .option("--setup-runs <runs>", "how many runs share the set-up cost, if more than these", positiveInteger)
    .option("--html <file>", "also write a page that loads nothing")
    .option("--markdown <file>", "also write Markdown")
    .option("--csv <file>", "also write a line for each figure")
    .action(async (file: string | undefined, options) =>
      (await import("../scorecard-run.js")).runScorecard(file, options),
    );
}

function groupings(text: string, earlier: string[] = []): string[] {
  const fields = text.split(",").map((field) => field.trim());
  if (fields.every((field) => SCORECARD_GROUPS.some((known) => known === field))) return [...earlier, ...fields];
  throw new InvalidArgumentError(`Choose from ${SCORECARD_GROUPS.join(", ")}, joined by commas.`);
}
