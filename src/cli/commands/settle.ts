import { Argument, type Command } from "commander";
import type { SettleInput } from "../../api/decisions.js";
import { usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  reason?: string;
}

export function settle(program: Command): void {
  program
    .command("settle")
    .description("say what became of a call whose outcome is unknown")
    .argument("[id]", "the decision (default: list the unknown ones)")
    .addArgument(new Argument("[status]", "what really happened").choices(["succeeded", "failed"]))
    .addOption(reasonOption())
    .action(async (id: string | undefined, status: SettleInput["status"] | undefined, options: Options) => {
      if (id === undefined) return listUnknown(options);
      if (status === undefined) throw usageError("Say what happened: add succeeded or failed after the ID.");
      const decision = await withRungs(options, (rungs) => rungs.settle(id, { status, reason: options.reason }));
      await report(options, decision, () => [`Settled ${decision.id} (${decision.tool}) as ${decision.state}.`]);
    });
}

async function listUnknown(options: Options): Promise<void> {
  refuseOptions(options, ["reason"], "needs the ID of the call to settle");
  const unknown = await withRungs(options, (rungs) =>
    readPages((page) => rungs.listDecisions({ state: "unknown", ...page })),
  );
  const { unknownView } = await import("../views/decisions.js");
  await report(options, unknown, () => unknownView(unknown));
}
