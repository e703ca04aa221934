import type { Command } from "commander";
import { CHECK_FAILED, hasCode } from "../failure.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";
import { toned } from "../terminal/text.js";

export function verify(program: Command): void {
  program
    .command("verify")
    .description("check the hash chain and recompute every receipt")
    .action(async (options: GlobalOptions) => {
      try {
        const verification = await withRungs(options, (rungs) =>
          withProgress("Verifying", (onProgress) => rungs.verify({ onProgress })),
        );
        if (!verification.ok) process.exitCode = CHECK_FAILED;
        const { verificationView } = await import("../views/verification.js");
        await report(options, verification, () => verificationView(verification));
      } catch (error) {
        // To other commands a damaged file is bad input. Here it is the finding.
        if (!hasCode(error, "store_corrupt")) throw error;
        process.exitCode = CHECK_FAILED;
        const problem = error.message;
        await report(options, { ok: false, events: 0, problem }, () => [
          toned("red", "The ledger cannot be read."),
          problem,
        ]);
      }
    });
}
