import { type Command, Option } from "commander";
import { usageError } from "../failure.js";
import { findEval } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  eval?: string;
  limit?: number;
  erase?: boolean;
  abandon?: boolean;
  reason?: string;
}

const DEFAULT_LIMIT = 50;
const views = (): Promise<typeof import("../views/cycles.js")> => import("../views/cycles.js");

export function evalCycles(program: Command): void {
  program
    .command("eval-cycles")
    .description("list the cycles that evals have scored, newest first")
    .argument("[id]", "one cycle, with the items that failed in it")
    .option("--eval <name>", "only this eval's")
    .option("--limit <count>", `how many to list (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .option("--erase", "erase the items and reasons that the cycle kept, for good")
    .addOption(
      new Option("--abandon", "give up a cycle that is open or unmeasured; it never passes").conflicts("erase"),
    )
    .addOption(reasonOption())
    .action(async (id: string | undefined, options: Options) => {
      if (!options.abandon) refuseOptions(options, ["reason"], "needs --abandon");
      if (id === undefined) return list(options);
      refuseOptions(options, ["eval", "limit"], "does not go with an ID");
      if (options.abandon) return abandon(id, options);
      return options.erase ? erase(id, options) : show(id, options);
    });
}

async function list(options: Options): Promise<void> {
  if (options.erase || options.abandon) throw usageError("Give the ID of the cycle. `rungs eval-cycles` lists them.");
  const { eval: name, limit = DEFAULT_LIMIT } = options;
  const page = await withRungs(options, async (rungs) => {
    const found = await readPages((query) => rungs.listEvalCycles({ eval: name, ...query }), { limit });
    if (found.items.length === 0 && name !== undefined) await findEval(rungs, name);
    return found;
  });
  await report(options, page, async () => (await views()).cyclesView(page));
}

async function show(id: string, options: Options): Promise<void> {
  const cycle = await withRungs(options, async (rungs) => ({
    ...(await rungs.getEvalCycle(id)),
    kept: (await readPages((query) => rungs.listEvalItems({ eval_cycle: id, ...query }))).items,
  }));
  await report(options, cycle, async () => (await views()).cycleView(cycle, [], cycle.kept));
}

async function abandon(id: string, options: Options): Promise<void> {
  const { reason } = options;
  if (!reason) throw usageError("Say why the cycle is given up, with --reason.");
  const cycle = await withRungs(options, (rungs) => rungs.abandonEvalCycle(id, { reason }));
  await report(options, cycle, async () => (await views()).cycleView(cycle, []));
}

async function erase(id: string, options: Options): Promise<void> {
  const erasure = await withRungs(options, (rungs) => rungs.eraseEvalItems(id));
  await report(options, erasure, async () => (await import("../views/audit.js")).erasureView(erasure));
}
