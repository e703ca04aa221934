import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { apply } from "./commands/apply.js";
import { board } from "./commands/board.js";
import { calibrate } from "./commands/calibrate.js";
import { challenge } from "./commands/challenge.js";
import { check } from "./commands/check.js";
import { checkpointedRuns } from "./commands/checkpointed-runs.js";
import { cycle } from "./commands/cycle.js";
import { decisions } from "./commands/decisions.js";
import { demo } from "./commands/demo.js";
import { demote } from "./commands/demote.js";
import { doctor } from "./commands/doctor.js";
import { erase } from "./commands/erase.js";
import { evalCommand } from "./commands/eval.js";
import { evalCycles } from "./commands/eval-cycles.js";
import { evals } from "./commands/evals.js";
import { evaluator } from "./commands/evaluator.js";
import { events } from "./commands/events.js";
import { exportLedger } from "./commands/export.js";
import { failures } from "./commands/failures.js";
import { flightPlans } from "./commands/flight-plans.js";
import { gateway } from "./commands/gateway.js";
import { handoffs } from "./commands/handoffs.js";
import { hook } from "./commands/hook.js";
import { horizon } from "./commands/horizon.js";
import { importSpans } from "./commands/import-spans.js";
import { init } from "./commands/init.js";
import { keygen } from "./commands/keygen.js";
import { label } from "./commands/label.js";
import { mcp } from "./commands/mcp.js";
import { notify } from "./commands/notify.js";
import { outcome } from "./commands/outcome.js";
import { plan } from "./commands/plan.js";
import { policy } from "./commands/policy.js";
import { promote } from "./commands/promote.js";
import { rebuild } from "./commands/rebuild.js";
import { receipt } from "./commands/receipt.js";
import { replay } from "./commands/replay.js";
import { results } from "./commands/results.js";
import { review } from "./commands/review.js";
import { reviewers } from "./commands/reviewers.js";
import { scorecard } from "./commands/scorecard.js";
import { serve } from "./commands/serve.js";
import { settle } from "./commands/settle.js";
import { signCheckpoint } from "./commands/sign-checkpoint.js";
import { status } from "./commands/status.js";
import { resume, stop } from "./commands/stops.js";
import { testChecks } from "./commands/test-checks.js";
import { token } from "./commands/token.js";
import { touch } from "./commands/touch.js";
import { traces } from "./commands/traces.js";
import { backup, copy, restore } from "./commands/transfer.js";
import { trials } from "./commands/trials.js";
import { verify } from "./commands/verify.js";
import { version } from "./commands/version.js";
import { print } from "./terminal/print.js";

/** In the order of `rungs --help`. */
const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  "Try it:": [demo],
  "Write a policy:": [init, check, replay, apply, policy],
  "Evaluate before launch:": [trials, board],
  "Size up long tasks:": [horizon, plan],
  "Keep evaluations honest:": [results, evaluator, traces, failures],
  "Score the real job:": [evalCommand, evals, evalCycles, label, testChecks, calibrate, challenge, doctor],
  "Put the gate in front of an agent:": [hook, mcp, gateway, importSpans],
  "See what is happening:": [status, scorecard, decisions, handoffs, checkpointedRuns, receipt, events],
  "Answer and judge calls:": [review, flightPlans, outcome, touch, settle, cycle, reviewers],
  "Change what an agent may do:": [promote, demote, stop, resume, version],
  "Run a server:": [serve, token, notify],
  "Audit the ledger:": [verify, exportLedger, signCheckpoint, keygen],
  "Look after the ledger:": [erase, backup, restore, copy, rebuild],
};

const GLOBAL_OPTIONS = {
  "--db <ledger>": "a SQLite path or postgres:// URL (default: RUNGS_DB, else .rungs/rungs.db)",
  "--url <url>": "go through a server, with the token in RUNGS_TOKEN (default: RUNGS_URL)",
  "--by <name>": "who is acting, for the record (default: your user name)",
  "--json": "print JSON",
};

/** Each command declares the global options again, so that they may stand before or after its name. */
function addGlobalOptions(command: Command): void {
  for (const [flags, description] of Object.entries(GLOBAL_OPTIONS)) {
    command.addOption(new Option(flags, description).helpGroup("Global options:"));
  }
  command.commands.forEach(addGlobalOptions);
}

function inheritOptions(command: Command): void {
  for (let parent = command.parent; parent; parent = parent.parent) {
    for (const [name, value] of Object.entries(parent.opts())) {
      if (command.getOptionValue(name) === undefined) command.setOptionValue(name, value);
    }
  }
}

export function createProgram(): Command {
  const program = new Command("rungs")
    .description(manifest.description)
    .version(manifest.version, "-V, --version", "print the version of Rungs")
    // Otherwise the program would take the `--version` that belongs to a command.
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (message) => print(message.trimEnd().split("\n"), process.stderr) })
    .hook("preAction", (_, command) => inheritOptions(command));
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  program.commandsGroup("Help:").helpCommand("help [command]", "describe a command");
  addGlobalOptions(program);
  return program;
}
