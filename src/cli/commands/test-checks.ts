import type { Command } from "commander";
import { CHECK_FAILED } from "../failure.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";

export function testChecks(program: Command): void {
  program
    .command("test-checks")
    .description("put an action's known failures to its checks, and record what they catch")
    .argument("<agent>", "as the policy names it")
    .argument("<action>", "one of its actions")
    .action(async (agent: string, action: string, options: GlobalOptions) => {
      const recall = await withRungs(options, (rungs) => rungs.testChecks({ agent, action }));
      if (recall.failures.some(({ caught_by }) => caught_by === null)) process.exitCode = CHECK_FAILED;
      await report(options, recall, async () => (await import("../views/evals.js")).recallView(recall));
    });
}
