import type { Command } from "commander";
import type { ErasureInput } from "../../api/audit.js";
import { CHECK_FAILED, usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

interface Options extends GlobalOptions {
  agent?: string;
  run?: string;
  subject?: string;
  decision?: string;
  expired?: boolean;
}

export function erase(program: Command): void {
  program
    .command("erase")
    .description("erase the arguments, context, outputs and reasons of finished calls")
    .option("--run <run>", "a run's calls; needs --agent")
    .option("--subject <subject>", "every call about this subject, and the reasons given for their runs")
    .option("--agent <agent>", "whose run it is; with --subject, only this agent's calls")
    .option("--decision <id>", "one call")
    .option("--expired", "all that is older than the policy's retention period")
    .action(async (options: Options) => {
      const target = targetOf(options);
      const erasure = await withRungs(options, (rungs) =>
        withProgress("Erasing", (onProgress) =>
          target ? rungs.erase(target, { onProgress }) : rungs.eraseExpired({ onProgress }),
        ),
      );
      // Retention comes back for open calls by itself. A request to erase is not met until it is made again.
      if (target && erasure.open > 0) process.exitCode = CHECK_FAILED;
      await report(options, erasure, async () => (await import("../views/audit.js")).erasureView(erasure));
    });
}

/** Null stands for all that has expired. */
function targetOf(options: Options): ErasureInput | null {
  const { agent, run, subject, decision, expired } = options;
  if ([run, subject, decision, expired].filter((given) => given !== undefined).length !== 1)
    throw usageError("Give one of --run, --subject, --decision and --expired.");
  if (subject !== undefined) return { subject, agent };
  if (run !== undefined) {
    if (agent === undefined) throw usageError("--run needs --agent.");
    return { agent, run };
  }
  refuseOptions(options, ["agent"], "goes only with --run or --subject");
  return decision === undefined ? null : { decision };
}
