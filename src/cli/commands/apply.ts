import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, POLICY_FILE } from "../options.js";
import { report } from "../terminal/print.js";

export function apply(program: Command): void {
  program
    .command("apply")
    .description("record a policy, creating the ledger if there is none")
    .argument("[file]", "the policy", POLICY_FILE)
    .action(async (path: string, options: GlobalOptions) => {
      const { readUsablePolicy } = await import("../usable-policy.js");
      // Read first, so that a faulty policy leaves no empty ledger behind.
      const { text, file, policy } = await readUsablePolicy(path);
      const applied = await withRungs({ ...options, create: true }, (rungs) => rungs.applyPolicy({ text, file }));
      const { appliedView } = await import("../views/policy.js");
      await report(options, applied, () => appliedView(path, policy, applied));
    });
}
