import { constants } from "node:os";
import { parse } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { MAX_K, MAX_TIMEOUT_MS } from "../../features/trials/suite.js";
import { parseDuration } from "../../policy/duration.js";
import { upTo } from "../number-options.js";
import { type GlobalOptions, refuseLedgerOptions, repeated } from "../options.js";
import { report, warn } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

const MAX_CONCURRENCY = 64;

interface Options extends GlobalOptions {
  policy?: string;
  k?: number;
  output?: string;
  concurrency: number;
  timeout?: number;
  task?: string[];
  resume?: boolean;
}

export function trials(program: Command): void {
  program
    .command("trials")
    .description("run each task of a suite k times against an agent, behind a sandboxed gate")
    .argument("<suite>", "a YAML file of tasks and checks")
    .option("--policy <file>", "the policy that gates the calls (default: none, and every call runs)")
    .option("--k <number>", "trials of each task (default: the suite's k, else 8)", upTo(MAX_K))
    .option("--output <file>", "where the results go (default: SUITE.results.jsonl, in this folder)")
    .option("--concurrency <number>", "trials at a time", upTo(MAX_CONCURRENCY), 4)
    .option("--timeout <duration>", "for one trial (default: the suite's timeout, else 5m)", timeout)
    .option("--task <name>", "only this task, with its faults; may be repeated", repeated)
    .option("--resume", "run only the trials that the results file lacks")
    .action(async (file: string, options: Options) => {
      refuseLedgerOptions(options, "does not go with trials, each of which has a ledger of its own");
      const { open } = await import("../../app/open.js");
      const { runSuite } = await import("../../features/trials/run.js");
      const { policy, k, concurrency, output: out = `${parse(file).name}.results.jsonl` } = options;
      const signal = interruption();
      const result = await withProgress("Running trials", (onProgress) =>
        runSuite(file, {
          open,
          out,
          policy,
          k,
          concurrency,
          timeout_ms: options.timeout,
          only: options.task ?? [],
          resume: options.resume ?? false,
          signal,
          onWarning: (warning) => warn(options, warning),
          onProgress,
        }),
      ).catch((error: unknown) => {
        if (error !== signal.reason) throw error;
      });
      const { trialsView } = await import("../views/trials.js");
      if (result) await report(options, result, () => trialsView(result, policy));
    });
}

/** Agents are in process groups of their own, which no signal from the terminal reaches. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      process.exitCode = 128 + constants.signals[name];
      controller.abort();
    });
  }
  process.on("exit", () => controller.abort());
  return controller.signal;
}

function timeout(text: string): number {
  const ms = parseDuration(text);
  if (!ms || ms > MAX_TIMEOUT_MS) throw new InvalidArgumentError("Give a duration such as 90s or 5m, up to 24h.");
  return ms;
}
