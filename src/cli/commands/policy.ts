import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";

export function policy(program: Command): void {
  program
    .command("policy")
    .description("print the policy in force, with its version, time and author")
    .action(async (options: GlobalOptions) => {
      const recorded = await withRungs(options, (rungs) => rungs.getPolicy());
      const { recordedView } = await import("../views/policy.js");
      await report(options, recorded, () => recordedView(recorded));
    });
}
