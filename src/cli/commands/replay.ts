import type { Command } from "commander";
import { type GlobalOptions, POLICY_FILE, refuseLedgerOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

export function replay(program: Command): void {
  program
    .command("replay")
    .description("show what a policy would have done with your history")
    .argument("<file>", "CSV or JSON Lines with time, agent, action and outcome; - for standard input")
    .option("--policy <file>", "the policy to try", POLICY_FILE)
    .action(async (file: string, options: GlobalOptions & { policy: string }) => {
      refuseLedgerOptions(options, "does not go with replay, which only reads its files");
      const { readPolicy } = await import("../../policy/load.js");
      const { replayHistory } = await import("../../features/replay/replay.js");
      const { policy } = await readPolicy(options.policy);
      const replayed = await withProgress("Replaying", (onProgress) => replayHistory(file, policy, { onProgress }));
      const { replayView } = await import("../views/replay.js");
      await report(options, replayed, () => replayView(replayed));
    });
}
