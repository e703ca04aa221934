import { type Command, Option } from "commander";
import type { Rung } from "../../api/common.js";
import { usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, toOption } from "../options.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  version?: string;
  dependsOn?: string;
  to?: Rung;
  reason?: string;
}

export function demote(program: Command): void {
  program
    .command("demote")
    .description("lower an action's rung at once")
    .argument("[agent]", "as the policy names it")
    .argument("[action]", "one of its actions")
    .option("--version <name>", "only this version (default: all)")
    .addOption(new Option("--depends-on <name>", "every action of the agents that depend on this").conflicts("version"))
    .addOption(toOption("the rung to go to (default: one down)"))
    .addOption(reasonOption())
    .action(async (agent: string | undefined, action: string | undefined, options: Options) => {
      const { version, dependsOn, to, reason } = options;
      if (dependsOn === undefined ? action === undefined : agent !== undefined) {
        throw usageError("Give either an agent and an action, or --depends-on.");
      }
      const input = { agent, action, version, depends_on: dependsOn, to, reason };
      const items = await withRungs(options, (rungs) => rungs.demote(input));
      const { changesView } = await import("../views/receipts.js");
      const unchanged = `Nothing changed: already at ${to && to !== "shadow" ? `or below ${to}` : "shadow, the lowest rung"}.`;
      await report(options, { items, next: null }, () => (items.length > 0 ? changesView(items) : [unchanged]));
    });
}
