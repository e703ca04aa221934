import type { Command } from "commander";
import type { Rung } from "../../api/common.js";
import { usageError } from "../failure.js";
import { unseenVersion } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, toOption } from "../options.js";
import { report, warn } from "../terminal/print.js";

interface Options extends GlobalOptions {
  version?: string;
  grant?: boolean;
  to?: Rung;
  reason?: string;
}

export function promote(program: Command): void {
  program
    .command("promote")
    .description("sign a promotion that is earned, or grant one")
    .argument("<agent>", "as the policy names it")
    .argument("<action>", "one of its actions")
    .option("--version <name>", "which version, if several could be meant")
    .option("--grant", "override the evidence; needs --to and --reason, and the rung is marked granted")
    .addOption(toOption("the rung to grant"))
    .addOption(reasonOption())
    .action(async (agent: string, action: string, options: Options) => {
      const { version, grant, to, reason } = options;
      const input = { agent, action, version, grant, to, reason };
      const missing = [to ? [] : "--to RUNG", reason ? [] : "--reason TEXT"].flat();
      if (grant && missing.length > 0) throw usageError(`--grant needs ${missing.join(" and ")}.`);
      const { unseen, signing } = await withRungs(options, async (rungs) => ({
        unseen: grant && version !== undefined ? await unseenVersion(rungs, agent, version) : null,
        signing: await rungs.signPromotion(input),
      }));
      const { signingView } = await import("../views/receipts.js");
      await report(options, signing.receipt ?? signing, () => signingView(signing));
      warn(options, unseen);
    });
}
