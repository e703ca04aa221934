import { type Command, Option } from "commander";
import type { Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import { quoted } from "../../policy/wording.js";
import { hasCode, usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { amount, positiveAmount } from "../number-options.js";
import { type GlobalOptions, parseArguments, reasonOption, refuseOptions } from "../options.js";
import { report, warn } from "../terminal/print.js";
import { count } from "../terminal/words.js";

interface Options extends GlobalOptions {
  reason?: string;
  file?: string;
  actual?: string;
  tool?: string;
  ignore?: string;
  run?: string;
  agent?: string;
  action?: string;
  cost?: number;
  humanMinutes?: number;
}

const FORMS = [
  "<id> good|bad|critical",
  "<id> --actual <json>|none [--tool <name>] [--ignore <fields>]",
  "--run <id> --agent <name> [--action <name>] good|bad",
  "--file <file>",
];

export function outcome(program: Command): void {
  program
    .command("outcome")
    .description("judge a call, a run, or a file of calls")
    .usage(FORMS.join("\n       rungs outcome "))
    .argument("[id]", "the decision")
    .argument("[judgment]", "good, bad or critical")
    .addOption(reasonOption())
    .option("--actual <json>", "judge by comparison with the arguments that the person used, or `none`")
    .option("--tool <name>", "with --actual: the tool that the person used (default: the same)")
    .option("--ignore <fields>", "with --actual: arguments that may differ, such as note,subject")
    .addOption(new Option("--run <id>", "judge a whole run").conflicts("actual"))
    .option("--agent <name>", "with --run: whose run it is")
    .option("--action <name>", "with --run: judge only this action")
    .option("--cost <cost>", "with --run: what the run cost", amount)
    .option("--human-minutes <minutes>", "with --run: how long the task takes a person, for `horizon`", positiveAmount)
    .addOption(
      new Option("--file <file>", "CSV or JSON Lines with id and outcome").conflicts(["actual", "run", "reason"]),
    )
    .action((_id, _judgment, options: Options, { args: words }: Command) => {
      if (options.actual === undefined) refuseOptions(options, ["tool", "ignore"], "needs --actual");
      if (options.run === undefined) refuseOptions(options, ["agent", "action", "cost", "humanMinutes"], "needs --run");
      if (options.file !== undefined) return judgeFile(options.file, words, options);
      if (options.run !== undefined) return judgeRun(options.run, words, options);
      if (options.actual !== undefined) return compare(options.actual, words, options);
      return judgeCall(words, options);
    });
}

async function judgeCall([id, word]: string[], options: Options): Promise<void> {
  const judgment = word?.toLowerCase();
  if (id === undefined || word === undefined) {
    throw usageError("Give the decision's ID, then good, bad or critical. `rungs outcome --help` shows other ways.");
  }
  if (judgment !== "good" && judgment !== "bad" && judgment !== "critical") {
    throw usageError(`${quoted(word)} is not a judgment. Give the decision's ID, then good, bad or critical.`);
  }
  const input = { good: judgment === "good", critical: judgment === "critical", reason: options.reason };
  await judge(id, options, (rungs) => rungs.recordOutcome(id, input));
}

async function compare(text: string, [id, extra]: string[], options: Options): Promise<void> {
  if (id === undefined || extra !== undefined)
    throw usageError("With --actual, give the decision's ID and no judgment.");
  if (text === "none") refuseOptions(options, ["tool", "ignore"], "has nothing to compare with --actual none");
  const input = {
    actual: text === "none" ? null : { tool: options.tool, args: parseArguments(text, "--actual") },
    ignore: options.ignore?.split(",").map((field) => field.trim()),
    reason: options.reason,
  };
  await judge(id, options, (rungs) => rungs.compare(id, input));
}

async function judge(id: string, options: Options, record: (rungs: Rungs) => Promise<Decision>): Promise<void> {
  const { before, after } = await withRungs(options, async (rungs) => ({
    before: await rungs.getDecision(id),
    after: await record(rungs),
  }));
  const { judgedView, reversal } = await import("../views/outcome.js");
  await report(options, after, () => judgedView(after));
  warn(options, reversal(before, after));
}

async function judgeRun(run: string, [word, extra]: string[], options: Options): Promise<void> {
  const { agent, action, cost, humanMinutes, reason } = options;
  const judgment = word?.toLowerCase();
  if (agent === undefined) throw usageError("--run needs --agent.");
  if ((judgment !== "good" && judgment !== "bad") || extra !== undefined) {
    const given = word === undefined || extra !== undefined ? "" : `, not ${quoted(word)},`;
    throw usageError(`With --run, give good or bad${given} and no ID. Only a single call can be critical.`);
  }
  const input = { agent, action, good: judgment === "good", cost, human_minutes: humanMinutes, reason };
  const judged = await withRungs(options, (rungs) => rungs.recordRunOutcome(run, input));
  await report(options, judged, () => [`Judged ${action ? `${action} in ` : ""}run ${run} of ${agent} ${judgment}.`]);
}

async function judgeFile(file: string, words: string[], options: Options): Promise<void> {
  if (words.length > 0) throw usageError("With --file, the IDs and judgments come from the file alone.");
  const { readOutcomes } = await import("../../formats/outcomes.js");
  const { outcomes, unjudged } = await readOutcomes(file);
  const result = await withRungs(options, (rungs) =>
    rungs.recordOutcomes(outcomes.map(({ line: _, ...outcome }) => outcome)).catch((error: unknown) => {
      if (!hasCode(error, "not_found", "conflict")) throw error;
      const { code, message } = error;
      const row = outcomes.find(({ id }) => message.endsWith(` decision ${id}.`) || message.startsWith(`${id} `));
      throw new RungsError(code, `${file}${row ? `:${row.line}` : ""}: ${message} Nothing was recorded.`, {
        cause: error,
      });
    }),
  );
  const skipped = unjudged > 0 ? ` ${count(unjudged, "row")} had no outcome.` : "";
  await report(options, { ...result, unjudged }, () => [
    `Recorded ${count(result.recorded, "outcome")} from ${file}.${skipped}`,
  ]);
}
