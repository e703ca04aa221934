import { type Command, Option } from "commander";
import type { Rungs } from "../../api/rungs.js";
import { usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, parseArguments, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { print, report } from "../terminal/print.js";
import { jsonLines } from "../terminal/text.js";

interface Options extends GlobalOptions {
  approve?: boolean;
  reject?: boolean;
  args?: string;
  reason?: string;
}

export function review(program: Command): void {
  program
    .command("review")
    .description("answer held calls, one by one or by ID")
    .argument("[id]", "the held call (default: each in turn, oldest first)")
    .addOption(new Option("--approve", "let it run").conflicts("reject"))
    .option("--reject", "never let it run")
    .addOption(new Option("--args <json>", "with --approve: the arguments to run instead").conflicts("reject"))
    .addOption(reasonOption())
    .action(async (id: string | undefined, options: Options) => {
      if (options.approve || options.reject) return answer(id, options);
      refuseOptions(options, ["args"], "needs --approve");
      refuseOptions(options, ["reason"], "needs --approve or --reject");
      if (options.json) return withRungs(options, (rungs) => listHolds(rungs, id));
      const { reviewInTurn } = await import("../interactive/review.js");
      return withRungs(options, (rungs) => reviewInTurn(rungs, id));
    });
}

async function answer(id: string | undefined, options: Options): Promise<void> {
  if (id === undefined)
    throw usageError("Give the ID of the call to answer. `rungs decisions --state held` lists them.");
  const args = options.args === undefined ? undefined : parseArguments(options.args, "--args");
  const decision = await withRungs(options, (rungs) =>
    rungs.review(id, { answer: options.approve ? "approve" : "reject", args, reason: options.reason }),
  );
  const { answeredView } = await import("../views/review.js");
  await report(options, decision, () => answeredView(decision));
}

async function listHolds(rungs: Rungs, id: string | undefined): Promise<void> {
  const holds =
    id === undefined ? readPages((page) => rungs.listDecisions({ state: "held", ...page })) : rungs.getDecision(id);
  print(jsonLines(await holds));
}
