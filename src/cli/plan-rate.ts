import type { Command } from "commander";
import type { Estimate } from "../features/planning/estimate.js";
import type { JudgedSteps, Measured } from "../features/planning/measure.js";
import { hasCode, usageError } from "./failure.js";
import { requireInPolicy } from "./known-names.js";
import { withRungs } from "./ledger.js";
import { rate } from "./number-options.js";
import { type GlobalOptions, refuseLedgerOptions, refuseOptions } from "./options.js";

export interface RateOptions extends GlobalOptions {
  rate?: number;
  from?: string;
  agent?: string;
  action?: string;
  version?: string;
}

export type RateOf = "step" | "run";

export function addRateOptions(command: Command, of: RateOf): Command {
  return command
    .optionsGroup(of === "step" ? "The success of one step:" : "The success of a whole task (optional):")
    .option("--rate <rate>", "give it, such as 0.95 or 95%", rate)
    .option("--from <file>", "measure it from a table of steps, with run and outcome; - for standard input")
    .option("--agent <name>", "measure it from this agent's judged calls in the ledger, or its rows in --from")
    .option("--action <name>", "only this action's steps")
    .option("--version <version>", "in the ledger: only this version's calls")
    .optionsGroup("Options:");
}

/** The rate that was given or measured, if any. */
export async function findRate(
  options: RateOptions,
  of: RateOf,
): Promise<{ rate: Estimate | null; measured: Measured | null }> {
  if (options.agent === undefined || options.from !== undefined)
    refuseLedgerOptions(options, "goes only with a rate that is measured in a ledger: give --agent, without --from");
  if (options.rate !== undefined) {
    refuseOptions(options, ["from", "agent", "action", "version"], "does not go with --rate");
    return { rate: { value: options.rate }, measured: null };
  }
  const steps = await readSteps(options);
  if (steps === null) return { rate: null, measured: null };
  const measured = (await import("../features/planning/measure.js")).measureSteps(steps);
  const { value, low, high } = of === "step" ? measured.step_success : measured.run_success;
  return { rate: { value, low, high }, measured };
}

export function required(found: Estimate | null): Estimate {
  if (found) return found;
  throw usageError("Give a step's success with --rate, or measure it with --from FILE or --agent NAME.");
}

async function readSteps(options: RateOptions): Promise<JudgedSteps | null> {
  const { from, agent, action, version } = options;
  if (from !== undefined) {
    refuseOptions(options, ["version"], "goes only with the ledger");
    return (await import("../features/planning/read-table.js")).tableSteps(from, { agent, action });
  }
  if (agent === undefined) {
    refuseOptions(options, ["action", "version"], "needs --agent");
    return null;
  }
  const { ledgerSteps } = await import("../features/planning/read-ledger.js");
  return withRungs(options, (rungs) =>
    ledgerSteps(rungs, { agent, action, version }).catch(async (error: unknown) => {
      if (hasCode(error, "invalid_input")) await requireInPolicy(rungs, { agent, action });
      throw error;
    }),
  );
}
