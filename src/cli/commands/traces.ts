import { type Command, Option } from "commander";
import { TRACE_STATES, type TraceQuery } from "../../api/board-records.js";
import { quoted } from "../../policy/wording.js";
import { usageError } from "../failure.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";
import { count } from "../terminal/words.js";

type ListOptions = GlobalOptions & Omit<TraceQuery, "state"> & { state: TraceQuery["state"] | "all" };

const views = (): Promise<typeof import("../views/traces.js")> => import("../views/traces.js");

export function traces(program: Command): void {
  const group = program.command("traces").description("read and judge the traces that the board flagged");

  group
    .command("list")
    .description("list the queue, oldest first")
    .option("--agent <name>", "only this agent's")
    .option("--action <name>", "only this action's")
    .option("--version <version>", "only this version's")
    .option("--flag <flag>", "ungated, suspect_pass, failed, errored or sample")
    .addOption(new Option("--state <state>", "only these").choices([...TRACE_STATES, "all"]).default("waiting"))
    .action(list);

  group
    .command("show")
    .description("print a trace, step by step")
    .argument("<id>", "the trace")
    .action(async (id: string, options: GlobalOptions) => {
      const trace = await withRungs(options, (rungs) => rungs.getTrace(id));
      await report(options, trace, async () => (await views()).traceView(trace));
    });

  group
    .command("review")
    .description("say whether the agent did the task right")
    .argument("<id>", "the trace")
    .argument("<judgment>", "good or bad")
    .addOption(reasonOption())
    .action(review);

  group
    .command("erase")
    .description("erase transcripts and reviewers' reasons, for good")
    .argument("<id>", "a trace, or a result for all that it queued")
    .action(async (id: string, options: GlobalOptions) => {
      const what = id.startsWith("brd_") ? { result: id } : { trace: id };
      const erasure = await withRungs(options, (rungs) => rungs.eraseTraces(what));
      await report(options, erasure, () => [`Erased the content of ${count(erasure.erased, "event")}.`]);
    });
}

async function list(options: ListOptions): Promise<void> {
  const { agent, action, version, flag } = options;
  const state = options.state === "all" ? undefined : options.state;
  const page = await withRungs(options, async (rungs) => {
    const found = await readPages((page) => rungs.listTraces({ agent, action, version, flag, state, ...page }));
    if (found.items.length === 0) await requireInPolicy(rungs, { agent, action });
    return found;
  });
  await report(options, page, async () => (await views()).tracesView(page.items, state));
}

async function review(id: string, word: string, options: GlobalOptions & { reason?: string }): Promise<void> {
  const judgment = word.toLowerCase();
  if (judgment !== "good" && judgment !== "bad")
    throw usageError(`${quoted(word)} is not a judgment. Give good or bad.`);
  const input = { good: judgment === "good", reason: options.reason };
  const trace = await withRungs(options, (rungs) => rungs.reviewTrace(id, input));
  await report(options, trace, async () => (await views()).reviewedView(trace));
}
