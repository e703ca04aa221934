import type { Command } from "commander";
import { CHECK_FAILED } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  agent?: string;
  action?: string;
}

export function receipt(program: Command): void {
  program
    .command("receipt")
    .description("list the rung changes, or print one and recompute it")
    .argument("[id]", "the receipt")
    .option("--agent <name>", "list only this agent's")
    .option("--action <name>", "list only this action's")
    .action((id: string | undefined, options: Options) => (id === undefined ? list(options) : show(id, options)));
}

async function list(options: Options): Promise<void> {
  const { agent, action } = options;
  const receipts = await withRungs(options, (rungs) =>
    readPages((page) => rungs.listReceipts({ agent, action, ...page })),
  );
  const { receiptsView } = await import("../views/receipts.js");
  await report(options, receipts, () => receiptsView(receipts.items));
}

async function show(id: string, options: Options): Promise<void> {
  refuseOptions(options, ["agent", "action"], "is for lists: leave out the ID, or the option");
  const checked = await withRungs(options, async (rungs) => ({
    ...(await rungs.getReceipt(id)),
    recomputation: await rungs.recomputeReceipt(id),
  }));
  if (!checked.recomputation.ok) process.exitCode = CHECK_FAILED;
  const { receiptView } = await import("../views/receipt.js");
  await report(options, checked, () => receiptView(checked, checked.recomputation));
}
