import type { Command } from "commander";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

interface Options extends GlobalOptions {
  agent?: string;
  version?: string;
  limit?: number;
}

const LISTED = 20;

export function results(program: Command): void {
  program
    .command("results")
    .description("list the recorded board results, or print one")
    .argument("[id]", "the result")
    .option("--agent <name>", "list only this agent's")
    .option("--version <version>", "list only this version's")
    .option("--limit <count>", `how many to list, newest first (default: ${LISTED})`, positiveInteger)
    .action((id: string | undefined, options: Options) => (id === undefined ? list(options) : show(id, options)));
}

async function list(options: Options): Promise<void> {
  const { agent, version, limit = LISTED } = options;
  const page = await withRungs(options, async (rungs) => {
    const found = await readPages((page) => rungs.listBoardResults({ agent, version, ...page }), { limit });
    if (found.items.length === 0) await requireInPolicy(rungs, { agent });
    return found;
  });
  await report(options, page, async () => (await import("../views/results.js")).resultsView(page));
}

async function show(id: string, options: Options): Promise<void> {
  refuseOptions(options, ["agent", "version", "limit"], "is for lists: leave out the ID, or the option");
  const result = await withRungs(options, (rungs) => rungs.getBoardResult(id));
  await report(options, result, async () => (await import("../views/results.js")).resultView(result));
}
