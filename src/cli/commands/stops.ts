import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  action?: string;
  reason?: string;
}

export function stop(program: Command): void {
  addCommand(program, "stop", "deny every call, or those of one agent or action");
}

export function resume(program: Command): void {
  addCommand(program, "resume", "lift the stop that names the same agent and action");
}

function addCommand(program: Command, order: "stop" | "resume", description: string): void {
  program
    .command(order)
    .description(description)
    .argument("[agent]", "only this agent")
    .argument("[action]", "only this action of the agent")
    .option("--action <name>", "only this action, of every agent if none is named")
    .addOption(reasonOption())
    .action(async (agent: string | undefined, action: string | undefined, options: Options) => {
      if (action !== undefined) refuseOptions(options, ["action"], "names the action a second time");
      const input = { agent, action: action ?? options.action, reason: options.reason };
      const items = await withRungs(options, (rungs) => rungs[order](input));
      const { resumedView, stoppedView } = await import("../views/stops.js");
      await report(options, { items, next: null }, () => (order === "stop" ? stoppedView : resumedView)(input, items));
    });
}
