import type { Command } from "commander";
import { CHECK_FAILED, usageError } from "../failure.js";
import { interruptible } from "../interruption.js";
import { findEval } from "../known-names.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report, warn } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

interface Options extends GlobalOptions {
  cycle?: string;
  version?: string;
  strict?: boolean;
}

export function evalCommand(program: Command): void {
  program
    .command("eval")
    .description("score a cycle of real work against its thresholds")
    .argument("<name>", "an eval of the policy")
    .argument("[file]", "JSON Lines with one item on each line (default: the cycle's calls in the ledger)")
    .option("--cycle <label>", "the cycle; needed with a file (default: the latest day or week that has ended)")
    .option("--version <version>", "the version of the agent that did the work (default: the one used last)")
    .option("--strict", "exit 1 when the cycle is degraded, even if that does not block it")
    .action(score);
}

async function score(name: string, file: string | undefined, options: Options): Promise<void> {
  if (file !== undefined && options.cycle === undefined)
    throw usageError("A file needs --cycle LABEL, a name for its batch such as the date.");
  const { runEval } = await import("../../features/evals/run/run-eval.js");
  const input = { eval: name, file, cycle: options.cycle, version: options.version };
  const { cycle, definition, warnings } = await withRungs(options, async (rungs) => {
    const { definition, warnings } = await findEval(rungs, name);
    const onWarning = (warning: string): void => void warnings.push(warning);
    const cycle = await withProgress("Scoring", (onProgress) =>
      interruptible((signal) => runEval(rungs, { ...input, signal, onProgress, onWarning })),
    );
    return { cycle, definition, warnings };
  });
  const failedByStrict = options.strict && !cycle.blocked && cycle.status !== "passed";
  if (cycle.blocked || failedByStrict) process.exitCode = CHECK_FAILED;
  await report(options, cycle, async () => [
    ...(await import("../views/cycles.js")).cycleView(cycle, definition.panel),
    ...(failedByStrict ? ["", "The command fails all the same, because of --strict."] : []),
  ]);
  for (const warning of warnings) warn(options, warning);
}
