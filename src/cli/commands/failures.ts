import { type Command, Option } from "commander";
import { type FailureModeInput, FREQUENCIES, MITIGATIONS } from "../../api/board-records.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

type Options = GlobalOptions & Partial<FailureModeInput> & { tested?: string; testedBefore?: string; csv?: string };

const views = (): Promise<typeof import("../views/failures.js")> => import("../views/failures.js");
const frequencyOption = (): Option => new Option("--frequency <band>", "how often it happens").choices(FREQUENCIES);
const mitigationOption = (): Option =>
  new Option("--mitigation <status>", "what is done about it").choices(MITIGATIONS);

export function failures(program: Command): void {
  const group = program.command("failures").description("query, export and keep the register of failure modes");

  group
    .command("list")
    .description("list the failure modes that match every filter")
    .option("--agent <name>", "only this agent's")
    .option("--action <name>", "only this action's")
    .option("--defect <name>", "only this defect")
    .addOption(frequencyOption())
    .addOption(mitigationOption())
    .option("--tested-before <time>", "not tested since this time, or for an age such as 30d")
    .option("--csv <file>", "also write them as CSV")
    .action(list);

  group
    .command("set")
    .description("add a failure mode, or change one")
    .argument("<agent>", "the agent")
    .argument("<action>", "the action")
    .argument("<defect>", "a short name for what goes wrong")
    .addOption(frequencyOption())
    .addOption(mitigationOption())
    .option("--tested <time>", "when it was last tested: a time, or an age such as 2d")
    .option("--note <text>", "what is known, or being done")
    .action(async (agent: string, action: string, defect: string, options: Options) => {
      const { frequency, mitigation, note } = options;
      const last_tested = (await import("../moment.js")).parseMoment(options.tested, "--tested");
      const input = { agent, action, defect, frequency, mitigation, last_tested, note };
      const mode = await withRungs(options, (rungs) => rungs.setFailureMode(input));
      await report(options, mode, async () => (await views()).failuresView([mode]));
    });
}

async function list(options: Options): Promise<void> {
  const { agent, action, defect, frequency, mitigation } = options;
  const tested_before = (await import("../moment.js")).parseMoment(options.testedBefore, "--tested-before");
  const query = { agent, action, defect, frequency, mitigation, tested_before };
  const page = await withRungs(options, async (rungs) => {
    const found = await readPages((page) => rungs.listFailureModes({ ...query, ...page }));
    if (found.items.length === 0) await requireInPolicy(rungs, { agent, action });
    return found;
  });
  if (options.csv !== undefined) {
    const { failuresCsv } = await import("../../features/board/failures-csv.js");
    await (await import("../save-file.js")).saveFile(options.csv, failuresCsv(page.items));
  }
  await report(options, page, async () => (await views()).failuresView(page.items));
}
