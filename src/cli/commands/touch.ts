import { Argument, type Command, Option } from "commander";
import { INITIATORS, type Initiator, TOUCH_KINDS, type TouchKind } from "../../api/runs.js";
import { withRungs } from "../ledger.js";
import { amount } from "../number-options.js";
import { type GlobalOptions, reasonOption } from "../options.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  initiatedBy?: Initiator;
  activeMinutes?: number;
  waitingMinutes?: number;
  key?: string;
  reason?: string;
}

export function touch(program: Command): void {
  program
    .command("touch")
    .description("record a person's work on a run, for the scorecard")
    .argument("<agent>", "whose run it is")
    .argument("<run>", "the run")
    .addArgument(new Argument("<kind>", "what the person did").choices(TOUCH_KINDS))
    .addOption(new Option("--initiated-by <who>", "who called for it (default: person)").choices(INITIATORS))
    .option("--active-minutes <minutes>", "how long the person worked", amount)
    .option("--waiting-minutes <minutes>", "how long the run waited for them", amount)
    .option("--key <key>", "names the touch, so that sending it again records nothing more")
    .addOption(reasonOption())
    .action(async (agent: string, run: string, kind: TouchKind, options: Options) => {
      const { initiatedBy, activeMinutes, waitingMinutes, key, reason } = options;
      const work = { initiated_by: initiatedBy, active_minutes: activeMinutes, waiting_minutes: waitingMinutes };
      const touched = await withRungs(options, (rungs) =>
        rungs.recordTouch(run, { agent, kind, ...work, key, reason }),
      );
      await report(options, touched, () => [`Recorded the ${kind} in run ${run} of ${agent}.`]);
    });
}
