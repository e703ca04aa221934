import type { Command } from "commander";
import { positiveInteger } from "../number-options.js";
import { repeated } from "../options.js";

export function board(program: Command): void {
  program
    .command("board")
    .description("turn evaluation results into a verdict for each action")
    .argument("<files...>", "τ-bench, τ²-bench, Inspect, promptfoo, Terminal-Bench, JUnit, a table, or traces")
    .option("--policy <file>", "group tools into its actions, and find the calls that ran ungated")
    .option("--k <trials>", "the trials that each task must pass (default: the bar's, else 8)", positiveInteger)
    .option("--check", "exit 1 if any action holds")
    .option("--agent <agent>", "which agent of the policy was tested")
    .option("--action <action>", "report only this action; may be repeated", repeated)
    .option("--system <name>", "report only this one of several models, prompts or providers")
    .option("--apart", "take each file as a system of its own")
    .option("--baseline <file or system>", "compare with it, task by task; files may be repeated", repeated)
    .option("--html <file>", "also write a page with curves, a grid and the failed traces")
    .option("--markdown <file>", "also write a comment for a pull request")
    .option("--queue <traces>", "how many traces to draw for a reviewer", positiveInteger, 20)
    .option("--record", "put the result in the ledger, where a bar's `evals` can require it")
    .option("--version <version>", "with --record: the version that was tested")
    .option("--rubric <file>", "with --record: a file that the scoring rests on; may be repeated", repeated)
    .action(async (files: string[], options) => (await import("../board/run.js")).runBoard(files, options));
}
