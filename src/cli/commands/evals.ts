import type { Command } from "commander";
import { RungsError } from "../../api/errors.js";
import type { Eval, EvalOperations } from "../../api/evals.js";
import { didYouMean, quoted } from "../../policy/wording.js";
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

export async function findEval(rungs: Pick<EvalOperations, "listEvals">, name: string): Promise<Eval> {
  const known = new Map((await rungs.listEvals()).items.map((each) => [each.name, each]));
  const found = known.get(name);
  if (found) return found;
  const fix = didYouMean(name, known.keys()) ?? "`rungs evals` lists them.";
  throw new RungsError("not_found", `The policy in force has no eval ${quoted(name)}. ${fix}`);
}
