import type { Command } from "commander";
import type { PageQuery } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import type { GlobalOptions } from "../options.js";
import { readPages } from "../pages.js";
import { paragraphs } from "../terminal/layout.js";
import { report, warn } from "../terminal/print.js";
import type { Waiting } from "../views/waiting.js";

const MOST_COUNTED = 100;
const DEFAULT_LIMIT = 1000;

type Options = GlobalOptions & PageQuery;

export function status(program: Command): void {
  program
    .command("status")
    .description("show each action's rung, its evidence and what happens next")
    .argument("[agent]", "only this agent")
    .argument("[action]", "this action in detail")
    .option("--limit <count>", `at most this many rows (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .option("--after <cursor>", "continue an earlier list")
    .action((agent: string | undefined, action: string | undefined, options: Options) =>
      withRungs(options, async (rungs) => {
        const { after, limit = DEFAULT_LIMIT } = options;
        const standings = await readPages((page) => rungs.listStandings({ agent, action, ...page }), { after, limit });
        const isEmpty = standings.items.length === 0;
        if (isEmpty && after) await requireInPolicy(rungs, { agent, action });
        else if (isEmpty && agent !== undefined) {
          const missing = action === undefined ? `No agent "${agent}"` : `No action "${action}" of "${agent}"`;
          throw new RungsError("not_found", `${missing} has a rung. \`rungs status\` lists those that do.`);
        }
        const queue = async (state: keyof Waiting): Promise<Waiting["held"]> => {
          const { items, next } = await rungs.listDecisions({ agent, action, state, limit: MOST_COUNTED });
          return { count: items.length, more: next !== null };
        };
        const waiting = { held: await queue("held"), unknown: await queue("unknown") };
        await report(options, { ...standings, waiting }, async () => {
          const stops = (await rungs.listStops()).items.filter(
            (stop) => covers(stop.agent, agent) && covers(stop.action, action),
          );
          const { standingsView } = await import("../views/standings.js");
          const { standingView } = await import("../views/standing.js");
          const { waitingView } = await import("../views/waiting.js");
          const view = action === undefined ? standingsView : standingView;
          const above = isEmpty && after ? ["There are no more actions."] : view(standings.items, stops);
          const { moreView } = await import("../views/more.js");
          return [...paragraphs(above, moreView(standings.next)), ...waitingView(waiting)];
        });
        if (!options.json)
          warn(options, await (await import("../unapplied-policy.js")).unappliedPolicy(rungs, options));
      }),
    );
}

function covers(stopped: string | null, asked: string | undefined): boolean {
  return stopped === null || asked === undefined || stopped === asked;
}
