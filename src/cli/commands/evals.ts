import type { Command } from "commander";
import { findEval } from "../known-names.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { report } from "../terminal/print.js";

export function evals(program: Command): void {
  program
    .command("evals")
    .description("show what each check and dial has earned, and its thresholds")
    .argument("[name]", "one eval, with its history")
    .action(async (name: string | undefined, options: GlobalOptions) => {
      const { evalsView, evalView } = await import("../views/evals.js");
      if (name === undefined) {
        const page = await withRungs(options, (rungs) => rungs.listEvals());
        return report(options, page, () => evalsView(page.items));
      }
      const found = await withRungs(options, (rungs) => findEval(rungs, name));
      return report(options, found, () => evalView(found));
    });
}
