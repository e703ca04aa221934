import type { Command } from "commander";
import { CHECK_FAILED, hasCode, reportFailure } from "../failure.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";
import { count } from "../terminal/words.js";

export function rebuild(program: Command): void {
  program
    .command("rebuild")
    .description("work out standings, limits and queues again from the events")
    .action(async (options: GlobalOptions) => {
      await withRungs(options, async (rungs) => {
        try {
          const rebuilt = await withProgress("Rebuilding", (onProgress) => rungs.rebuild({ onProgress }));
          await report(options, rebuilt, () => [`Rebuilt from ${count(rebuilt.events, "event")}.`]);
        } catch (error) {
          // A broken chain is a failed check, as it is to `verify`.
          if (!hasCode(error, "store_corrupt")) throw error;
          await reportFailure(error);
          process.exitCode = CHECK_FAILED;
        }
      });
    });
}
