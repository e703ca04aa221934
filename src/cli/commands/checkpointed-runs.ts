import type { Command } from "commander";
import { RungsError } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import { usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";
import { someOf } from "../terminal/words.js";

type Options = GlobalOptions & { agent?: string; open?: boolean };

export function checkpointedRuns(program: Command): void {
  program
    .command("checkpointed-runs")
    .description("list checkpointed runs, or show how far one got and what it left")
    .argument("[run]", "the run (default: list them)")
    .option("--agent <name>", "only this agent's")
    .option("--open", "only those that have neither completed nor given up")
    .addHelpText("after", "\nThese are agents' long runs. To sign the ledger's head, use `rungs sign-checkpoint`.")
    .action((run: string | undefined, options: Options) => (run === undefined ? list(options) : show(run, options)));
}

async function list(options: Options): Promise<void> {
  const { agent, open = false } = options;
  const runs = await withRungs(options, (rungs) =>
    readPages((page) => rungs.listCheckpointedRuns({ agent, open, ...page })),
  );
  await report(options, runs, async () =>
    (await import("../views/checkpoints.js")).checkpointedRunsView(runs.items, { agent, open }),
  );
}

async function show(run: string, options: Options): Promise<void> {
  refuseOptions(options, ["open"], "is for the list, and not for one run");
  const found = await withRungs(options, async (rungs) =>
    rungs.getCheckpointedRun(options.agent ?? (await agentOf(rungs, run)), run),
  );
  await report(options, found, async () => (await import("../views/checkpoints.js")).checkpointedRunView(found));
}

/** A run's name is unique only within its agent. */
async function agentOf(rungs: Rungs, run: string): Promise<string> {
  const { items } = await readPages(async (page) => {
    const { items, next } = await rungs.listCheckpointedRuns(page);
    return { items: items.filter((each) => each.run === run).map(({ agent }) => agent), next };
  });
  const [agent, another] = items;
  if (another !== undefined) throw usageError(`Several agents have a run ${run}: ${someOf(items)}. Add --agent.`);
  if (agent !== undefined) return agent;
  throw new RungsError("not_found", `There is no checkpointed run ${run}. \`rungs checkpointed-runs\` lists them.`);
}
