import { type Command, Option } from "commander";
import type { DeliveryQuery } from "../../api/notifications.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

const views = (): Promise<typeof import("../views/deliveries.js")> => import("../views/deliveries.js");

export function notify(program: Command): void {
  const group = program.command("notify").description("see and test the messages to webhooks and Slack");

  group
    .command("list")
    .description("list the messages that have yet to arrive, or have failed")
    .option("--target <name>", "only those for this target")
    .addOption(new Option("--state <state>", "only those in this state").choices(["pending", "failed"]))
    .action(async (options: GlobalOptions & DeliveryQuery) => {
      const { target, state } = options;
      const page = await withRungs(options, (rungs) =>
        readPages((paging) => rungs.listDeliveries({ target, state, ...paging })),
      );
      await report(options, page, async () => (await views()).deliveriesView(page.items));
    });

  group
    .command("test")
    .description("queue a test message, for a server to send")
    .argument("<target>", "its name under `notify` in the policy")
    .action(async (target: string, options: GlobalOptions) => {
      const queued = await withRungs(options, (rungs) => rungs.testDelivery({ target }));
      await report(options, queued, async () => (await views()).queuedView(queued));
    });
}
