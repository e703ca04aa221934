import type { Command } from "commander";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

type ActOptions = GlobalOptions & { reason?: string };

export function evaluator(program: Command): void {
  const group = program
    .command("evaluator")
    .description("list, sign and revoke the tasks, scoring and rubric of results");

  group
    .command("list")
    .description("list each evaluator, with what changed and who signed it")
    .option("--agent <name>", "only this agent's")
    .action(async (options: GlobalOptions & { agent?: string }) => {
      const { agent } = options;
      const page = await withRungs(options, async (rungs) => {
        const found = await readPages((page) => rungs.listEvaluators({ agent, ...page }));
        if (found.items.length === 0) await requireInPolicy(rungs, { agent });
        return found;
      });
      await report(options, page, async () => (await import("../views/evaluators.js")).evaluatorsView(page.items));
    });

  group
    .command("sign")
    .description("vouch for an evaluator, and leave the promotions that rest on it to someone else")
    .argument("<id>", "as `rungs evaluator list` gives it")
    .addOption(reasonOption())
    .action(async (id: string, options: ActOptions) => {
      const signed = await withRungs(options, (rungs) => rungs.signEvaluator(id, { reason: options.reason }));
      await report(options, signed, () => [`Signed ${id}. Someone else must sign a promotion that rests on it.`]);
    });

  group
    .command("revoke")
    .description("stop an evaluator's results from counting")
    .argument("<id>", "as `rungs evaluator list` gives it")
    .addOption(reasonOption())
    .action(async (id: string, options: ActOptions) => {
      const revoked = await withRungs(options, (rungs) => rungs.revokeEvaluator(id, { reason: options.reason }));
      await report(options, revoked, () => [`Revoked ${id}. Its results do not count until it is signed again.`]);
    });
}
