import { messageOf, RungsError } from "../../../api/errors.js";
import type { EvalCycleInput } from "../../../api/evals.js";
import type { Backstage, Chore } from "../../../core/route.js";
import { claimDueCycle, SCHEDULE } from "../ledger/due.js";
import { evalOperations } from "../ledger/operations.js";

/** Scores each cycle that has ended, for the evals with `schedule`. */
export const evalSchedule: Chore = {
  name: "evals",
  every_ms: 60_000,
  async run(backstage) {
    while (!backstage.stopping.aborted) {
      const due = await claimDueCycle(backstage);
      if (due === null) return;
      await score(backstage, due);
    }
  },
};

/** A cycle that cannot be scored keeps its lease, so the others go first and it is tried again later. */
async function score({ log, stopping, store, waiting, head }: Backstage, due: EvalCycleInput): Promise<void> {
  const { runCycle } = await import("./run-cycle.js");
  const which = { eval: due.eval, cycle: due.cycle, version: due.version };
  try {
    const { id, status, blocked, judges_degraded } = await runCycle(
      evalOperations({ store, waiting, head, identity: SCHEDULE }),
      // What a judge's endpoint said may quote an item, which a log must not hold.
      { ...which, signal: stopping, onWarning: (warning, about) => about !== "judge" && log.warn(which, warning) },
      // Otherwise whoever may apply a policy could run any program on the server.
      { commands: process.env.RUNGS_EVAL_COMMANDS === "1" },
    );
    log.info({ ...which, id, status, blocked, judges_degraded }, "scored a cycle");
  } catch (error) {
    if (stopping.aborted) return;
    if (!(error instanceof RungsError)) throw error;
    log.warn({ ...which, code: error.code, cause: messageOf(error) }, "a cycle could not be scored");
  }
}
