import type { Command } from "commander";
import type { RungsEvent } from "../../api/events.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { print, report } from "../terminal/print.js";
import { jsonLines, type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { moreView } from "../views/more.js";

interface Options extends GlobalOptions {
  agent?: string;
  after?: number;
  limit?: number;
  follow?: boolean;
}

export function events(program: Command): void {
  program
    .command("events")
    .description("list what has happened, oldest first, or follow it")
    .option("--agent <agent>", "only this agent's, and those that concern every agent")
    .option("--after <seq>", "begin after this event", Number)
    .option("--limit <number>", "how many (default: 100)", positiveInteger)
    .option("--follow", "print each new event until interrupted")
    .action((options: Options) =>
      withRungs(options, async (rungs) => {
        const { agent, after, limit = 100 } = options;
        if (options.follow) {
          refuseOptions(options, ["limit"], "does not go with --follow");
          for await (const event of await rungs.watchEvents({ agent, after })) {
            print([
              options.json
                ? jsonLines(event)
                    .map((line) => line.trim())
                    .join(" ")
                : eventLine(event),
            ]);
          }
          return;
        }
        const page = await readPages((next) => rungs.listEvents({ agent, ...next, after: next.after ?? after }), {
          limit,
        });
        await report(options, page, () => [...page.items.map(eventLine), ...moreView(page.next)]);
      }),
    );
}

function eventLine({ seq, time: at, type, agent, action, decision, receipt }: RungsEvent): Text {
  const about = [agent, action, receipt ?? decision].filter((part) => part !== null).join(" ");
  return [toned("dim", `${String(seq).padStart(6)}  ${time(at)}  `), about ? `${type.padEnd(18)} ${about}` : type];
}
