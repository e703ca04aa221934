import { isDeepStrictEqual } from "node:util";
import type { EmbeddedRungs } from "../../api/embedded.js";
import type { Rungs } from "../../api/rungs.js";
import type { TouchInput } from "../../api/runs.js";
import type { Attempt } from "./agent.js";
import { AGENT } from "./policy.js";
import { complaintOf, minutesByHand, rightCall, type Ticket } from "./tickets.js";

const PROMPTED_ONE_IN = 9;
const REWORKED_ONE_IN = 60;

/** The simulated person who reads each shift's tickets afterwards, and records the work that the gate did not see. */
export class Assessor {
  readonly #rungs: Rungs;

  constructor(rungs: EmbeddedRungs) {
    this.#rungs = rungs.as({ name: "assessor", role: "reviewer" });
  }

  /** `attempts` are the ticket's writes as they ended. */
  async assess(ticket: Ticket, attempts: Attempt[]): Promise<void> {
    const wrong = attempts.find(
      ({ decision: { state, tool, args } }) =>
        state === "succeeded" && !isDeepStrictEqual({ tool, args }, rightCall(ticket, tool)),
    );
    // A bad outcome falls on every write of its run. So that it moves no rung, it only repeats what the audit found.
    if (wrong && (attempts.length > 1 || !(await this.#rungs.getDecision(wrong.decision.id)).evidence?.picked)) return;
    const { id } = ticket.order;
    const byHand = attempts.some(({ decision }) => decision.state === "shadowed");
    const touches: (Omit<TouchInput, "agent"> | false | undefined)[] = [
      { kind: "assessment", active_minutes: 0.5 + (id % 3) / 4 },
      byHand && { kind: "takeover", initiated_by: "policy", active_minutes: minutesByHand(ticket) },
      id % PROMPTED_ONE_IN === 0 && { kind: "prompt", initiated_by: "agent", active_minutes: 1, waiting_minutes: 4 },
      wrong && { kind: "repair", active_minutes: 8, reason: complaintOf(ticket) },
      !wrong && id % REWORKED_ONE_IN === 0 && { kind: "rework", active_minutes: 6, reason: "The reply was unclear." },
    ];
    await Promise.all([
      this.#rungs.recordRunOutcome(ticket.run, { agent: AGENT, good: !wrong, human_minutes: minutesByHand(ticket) }),
      ...touches.map((touch) => touch && this.#rungs.recordTouch(ticket.run, { agent: AGENT, ...touch })),
    ]);
  }
}
