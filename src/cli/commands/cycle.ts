import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";

export function cycle(program: Command): void {
  program
    .command("cycle")
    .description("end a round of the job, for bars with labelled cycles")
    .command("close")
    .description("end the cycle with this label")
    .argument("<agent>", "as the policy names it")
    .argument("<label>", "the `cycle` that the agent's calls carried")
    .action(async (agent: string, label: string, options: GlobalOptions) => {
      await withRungs(options, (rungs) => rungs.closeCycle(agent, label));
      await report(options, { agent, cycle: label }, () => [`Closed cycle ${label} of ${agent}.`]);
    });
}
