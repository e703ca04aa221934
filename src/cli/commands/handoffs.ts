import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

export function handoffs(program: Command): void {
  program
    .command("handoffs")
    .description("list the runs that were handed to a person, and why")
    .option("--agent <name>", "only this agent's")
    .action(async (options: GlobalOptions & { agent?: string }) => {
      const runs = await withRungs(options, (rungs) =>
        readPages((page) => rungs.listRuns({ agent: options.agent, handoff: true, ...page })),
      );
      const { handoffsView } = await import("../views/handoffs.js");
      await report(options, runs, () => handoffsView(runs.items));
    });
}
