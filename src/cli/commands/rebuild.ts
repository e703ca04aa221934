import type { Command } from "commander";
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
      const rebuilt = await withRungs(options, (rungs) =>
        withProgress("Rebuilding", (onProgress) => rungs.rebuild({ onProgress })),
      );
      await report(options, rebuilt, () => [`Rebuilt from ${count(rebuilt.events, "event")}.`]);
    });
}
