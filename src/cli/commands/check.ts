import type { Command } from "commander";
import { hasCode } from "../failure.js";
import { type GlobalOptions, POLICY_FILE, refuseLedgerOptions } from "../options.js";
import { print, report } from "../terminal/print.js";
import { jsonLines } from "../terminal/text.js";

export function check(program: Command): void {
  program
    .command("check")
    .description("find the faults in a policy file")
    .argument("[file]", "the policy", POLICY_FILE)
    .action(async (file: string, options: GlobalOptions) => {
      refuseLedgerOptions(options, "does not go with check, which only reads the file. `rungs apply` puts it in force");
      const { readUsablePolicy } = await import("../usable-policy.js");
      const { policy } = await readUsablePolicy(file).catch((error: unknown) => {
        if (options.json && hasCode(error, "invalid_policy")) {
          print(jsonLines({ ok: false, file, problems: error.problems }));
        }
        throw error;
      });
      const { policyView } = await import("../views/policy.js");
      await report(options, { ok: true, file, problems: [] }, () => policyView(file, policy));
    });
}
