import { MAX_WAIT_SECONDS } from "./common.js";
import { RungsError } from "./errors.js";
import type { Gate } from "./guard.js";
import { pause } from "./pause.js";
import type { Plan, PlanInput } from "./plans.js";

const LOOK_EVERY_MS = 500;

/** A plan is proposed once a run and read by a person, so looking twice a second is soon enough. */
export async function proposeAndWait(
  gate: Gate,
  input: PlanInput,
  { wait = 0, signal }: { wait?: number; signal?: AbortSignal },
  isClosing: () => boolean,
): Promise<Plan> {
  if (!(typeof wait === "number" && wait >= 0 && wait <= MAX_WAIT_SECONDS))
    throw new RungsError("invalid_input", `wait must be from 0 to ${MAX_WAIT_SECONDS} seconds.`);
  signal?.throwIfAborted();
  const deadline = performance.now() + wait * 1000;
  let plan = await gate.proposePlan(input);
  while (plan.state === "proposed" && performance.now() < deadline && !signal?.aborted && !isClosing()) {
    await pause(Math.min(LOOK_EVERY_MS, deadline - performance.now()), signal);
    plan = await gate.getPlan(plan.id);
  }
  return plan;
}
