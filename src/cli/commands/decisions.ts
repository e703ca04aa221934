import { type Command, Option } from "commander";
import { DECISION_STATES, type DecisionQuery, type DecisionState } from "../../api/decisions.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

type Options = GlobalOptions & Omit<DecisionQuery, "awaiting" | "order"> & { awaiting?: true | "outcome" };

const FILTERS = [
  "agent",
  "action",
  "version",
  "run",
  "state",
  "reviewer",
  "awaiting",
  "since",
  "until",
  "where",
] as const;
const QUEUES: (DecisionState | undefined)[] = ["held", "unknown"];

export function decisions(program: Command): void {
  program
    .command("decisions")
    .description("list the calls put to the gate, or show one in full")
    .argument("[id]", "the decision to show")
    .option("--agent <name>", "only this agent")
    .option("--action <name>", "only this action")
    .option("--version <name>", "only this version of the agent")
    .option("--run <id>", "only this run")
    .addOption(new Option("--state <state>", "only in this state").choices(DECISION_STATES))
    .option("--reviewer <name>", "only those that this person answered")
    .addOption(new Option("--awaiting [what]", "only picked calls that nobody has judged").choices(["outcome"]))
    .option("--since <time>", "from this time on: 2026-03-01, 2026-03-01T09:30Z, or an age such as 2h")
    .option("--until <time>", "before this time")
    .option("--where <cel>", "only where this holds, over tool, args, context and output")
    .option("--limit <count>", "at most this many (default: 20, or 100 with --json)", positiveInteger)
    .option("--after <cursor>", "continue an earlier list")
    .action((id: string | undefined, options: Options) => (id === undefined ? list(options) : show(id, options)));
}

async function list(options: Options): Promise<void> {
  const { agent, action, version, run, state, reviewer, where, after, limit = options.json ? 100 : 20 } = options;
  const { parseMoment } = await import("../moment.js");
  const query: DecisionQuery = {
    ...{ agent, action, version, run, state, reviewer, where },
    awaiting: options.awaiting && "outcome",
    since: parseMoment(options.since, "--since"),
    until: parseMoment(options.until, "--until"),
    order: options.awaiting || QUEUES.includes(state) ? "oldest" : "newest",
  };
  const found = await withRungs(options, async (rungs) => {
    const pages = await readPages((page) => rungs.listDecisions({ ...query, ...page }), { after, limit });
    if (pages.items.length === 0 && after === undefined) await requireInPolicy(rungs, { agent, action });
    return pages;
  });
  const { decisionsView } = await import("../views/decisions.js");
  const hint =
    where === undefined ? "" : " A call on which --where fails, as it does on a misspelt field, does not match.";
  await report(options, found, () => decisionsView(found, `No decisions match.${hint}`));
}

async function show(id: string, options: Options): Promise<void> {
  refuseOptions(options, [...FILTERS, "limit", "after"], "is for lists: leave out the ID, or the option");
  const decision = await withRungs(options, (rungs) => rungs.getDecision(id));
  const { decisionView } = await import("../views/decision.js");
  await report(options, decision, () => decisionView(decision));
}
