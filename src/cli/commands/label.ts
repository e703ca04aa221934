import { type Command, Option } from "commander";
import { usageError } from "../failure.js";
import { findEval } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, refuseOptions, repeated } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  eval?: string;
  good?: boolean;
  bad?: boolean;
  failed?: string[];
  other?: boolean;
  reason?: string;
  step?: boolean;
}

const views = (): Promise<typeof import("../views/eval-items.js")> => import("../views/eval-items.js");

export function label(program: Command): void {
  program
    .command("label")
    .description("give your own verdict on sampled items, which is what judges are measured against")
    .argument("[id]", "the item (default: each in turn in a terminal, and otherwise a list)")
    .addOption(new Option("--good", "the item is right").conflicts(["bad", "failed", "other"]))
    .option("--bad", "the item is wrong")
    .option("--failed <name>", "with --bad: a check or dial that should fail it; may be repeated", repeated)
    .addOption(new Option("--other", "with --bad: every check and dial should pass it").conflicts("failed"))
    .addOption(reasonOption())
    .option("--eval <name>", "only this eval's items")
    .addOption(new Option("--step", "ask about each in turn, even outside a terminal").conflicts("json"))
    .action((id: string | undefined, options: Options) =>
      options.good || options.bad ? give(id, options) : browse(id, options),
    );
}

async function give(id: string | undefined, options: Options): Promise<void> {
  if (id === undefined) throw usageError("Give the ID of the item to label. `rungs label` lists them.");
  refuseOptions(options, ["eval", "step"], "does not go with --good or --bad");
  // A label passes every scorer that it does not name, and cannot be taken back.
  if (options.bad && !options.failed?.length && !options.other)
    throw usageError(
      "Name each check or dial that should fail it with --failed NAME, or give --other if none covers its fault.",
    );
  const input = { good: options.good === true, failed: options.failed, reason: options.reason };
  const item = await withRungs(options, (rungs) => rungs.labelEvalItem(id, input));
  await report(options, item, async () => (await views()).labelledView(item));
}

async function browse(id: string | undefined, options: Options): Promise<void> {
  refuseOptions(options, ["failed", "other"], "needs --bad");
  refuseOptions(options, ["reason"], "needs --good or --bad");
  await withRungs(options, async (rungs) => {
    const waiting = await readPages((page) => rungs.listEvalItems({ eval: options.eval, awaiting: "label", ...page }));
    const items = waiting.items.filter((item) => id === undefined || item.id === id);
    if (items.length === 0 && options.eval !== undefined) await findEval(rungs, options.eval);
    if (items.length === 0 && id !== undefined)
      throw usageError("No item with that ID awaits a label. `rungs label` lists those that do.");
    const { itemView, waitingView } = await views();
    const watched = process.stdin.isTTY && process.stdout.isTTY && !options.json;
    if (items.length > 0 && (watched || options.step))
      return (await import("../interactive/label.js")).labelInTurn(rungs, items);
    if (id !== undefined && items[0]) return report(options, items[0], () => items.flatMap((item) => itemView(item)));
    return report(options, waiting, () => waitingView(items));
  });
}
