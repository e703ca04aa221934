import type { Command } from "commander";
import type { measureHorizons } from "../../features/horizon/horizon.js";
import { usageError } from "../failure.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { innerRate, wholeNumber } from "../number-options.js";
import { type GlobalOptions, refuseLedgerOptions, refuseOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

interface Options extends GlobalOptions {
  agent?: string;
  seed?: number;
  draws?: number;
  plot?: string;
  assisted?: boolean;
  threshold?: number;
  levels?: string;
}

export function horizon(program: Command): void {
  program
    .command("horizon")
    .description("measure how long a task each agent can be trusted with")
    .argument("[files...]", "tables with agent, task, human_minutes and outcome, or METR's runs (default: the ledger)")
    .option("--agent <name>", "only this agent")
    .option("--seed <number>", "for the bootstrap (default: 1)", wholeNumber(0, 2 ** 32 - 1))
    .option("--draws <number>", "how many bootstrap draws (default: 1000)", wholeNumber(100, 100_000))
    .option("--plot <file>", "also write the curves as SVG")
    .option("--assisted", "instead find the least help that is enough, from tables with agent, task, help and outcome")
    .option("--threshold <rate>", "with --assisted: the success that is enough (default: 0.8)", innerRate)
    .option("--levels <names>", "with --assisted: the levels from least help to most, such as none,hint,plan")
    .action((files: string[], options: Options) => (options.assisted ? assisted : horizons)(files, options));
}

async function horizons(files: string[], options: Options): Promise<void> {
  refuseOptions(options, ["threshold", "levels"], "needs --assisted");
  const { seed, draws, plot } = options;
  if (plot !== undefined && !/\.svg$/i.test(plot))
    throw usageError("--plot writes SVG. Give a name that ends in .svg.");
  const { measureHorizons } = await import("../../features/horizon/horizon.js");
  const runs = await readRuns(files, options);
  const result = await withProgress("Drawing", async (onProgress) =>
    measureHorizons(runs, { seed, draws, onProgress }),
  );
  if (plot !== undefined) {
    const { horizonPlot } = await import("../../features/horizon/plot.js");
    await (await import("../save-file.js")).saveFile(plot, horizonPlot(result));
  }
  await report(options, result, async () => (await import("../views/horizon.js")).horizonView(result));
}

async function readRuns(files: string[], options: Options): Promise<Parameters<typeof measureHorizons>[0]> {
  const { agent } = options;
  if (files.length > 0) {
    refuseLedgerOptions(options, "does not go with files, which are read in place of a ledger");
    return { agents: await (await import("../../features/horizon/read-files.js")).readRuns(files, agent) };
  }
  const { ledgerRuns } = await import("../../features/horizon/read-ledger.js");
  return withRungs(options, async (rungs) => {
    const found = await ledgerRuns(rungs, agent);
    if (found.agents.length === 0) await requireInPolicy(rungs, { agent });
    return found;
  });
}

async function assisted(files: string[], options: Options): Promise<void> {
  refuseOptions(options, ["seed", "draws", "plot"], "does not go with --assisted");
  refuseLedgerOptions(options, "does not go with --assisted, which only reads files");
  if (files.length === 0) throw usageError("--assisted needs a file: the ledger does not record levels of help.");
  const { readHelped } = await import("../../features/horizon/help-levels.js");
  const { leastHelp } = await import("../../features/horizon/assisted.js");
  const trials = await readHelped(files, { agent: options.agent, levels: options.levels?.split(",") });
  const result = leastHelp(trials, options.threshold);
  await report(options, result, async () => (await import("../views/horizon.js")).assistedView(result));
}
