import type { Command } from "commander";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

type Options = GlobalOptions & { agent?: string };

const views = (): Promise<typeof import("../views/reviewers.js")> => import("../views/reviewers.js");

export function reviewers(program: Command): void {
  const group = program
    .command("reviewers")
    .description("show how each person reviews, and who is flagged")
    .option("--agent <name>", "only over this agent's calls")
    .action(async (options: Options) => {
      const { agent } = options;
      const page = await withRungs(options, async (rungs) => {
        const found = await readPages((page) => rungs.listReviewers({ agent, ...page }));
        if (found.items.length === 0) await requireInPolicy(rungs, { agent });
        return found;
      });
      await report(options, page, async () => (await views()).reviewersView(page.items));
    });

  group
    .command("audit")
    .description("clear someone else's flag, once you have checked their work")
    .argument("<name>", "the reviewer")
    .addOption(reasonOption().makeOptionMandatory())
    .action(async (name: string, options: Options & { reason: string }) => {
      refuseOptions(options, ["agent"], "does not go with an audit, since a flag holds for every agent");
      const audited = await withRungs(options, (rungs) => rungs.auditReviewer(name, { reason: options.reason }));
      await report(options, audited, async () => (await views()).auditedView(audited));
    });
}
