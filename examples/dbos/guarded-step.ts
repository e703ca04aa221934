import { DBOS } from "@dbos-inc/dbos-sdk";
import type { GuardResult } from "rungs";

const FIRST_PAUSE_MS = 250;
/** Well under the hour after which an approval that nobody claims lapses. */
const LONGEST_PAUSE_MS = 60_000;

/** `value` is null if a person settled the call, since its output was never recorded. */
export type Outcome<Value> = { done: true; value: Value | null } | { done: false; why: string };
type Answer<Value> = Outcome<Value> | { waiting: string };

/**
 * Makes one guarded call from a workflow, and waits durably while it needs a person.
 * DBOS runs a step at least once. The key makes that at most once for the tool.
 */
export async function guardedStep<Value>(
  name: string,
  call: (key: string) => Promise<GuardResult<Value>>,
): Promise<Outcome<Value>> {
  let first: string | undefined;
  let told: string | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const { key, answer } = await DBOS.runStep(
      async () => {
        // Each ask is a new step, and must reach the decision that the first one made.
        const key = first ?? `step-${DBOS.stepID}`;
        const answer = answerOf(await call(key));
        if ("waiting" in answer && answer.waiting !== told) console.log(answer.waiting);
        if ("waiting" in answer) told = answer.waiting;
        return { key, answer };
      },
      // For a ledger that is out of reach. A tool that threw is not run again: the retry learns what was recorded.
      { name, retriesAllowed: true, maxAttempts: 10 },
    );
    if (!("waiting" in answer)) return answer;
    first = key;
    await DBOS.sleep(pause);
  }
}

/** DBOS stores this, so it leaves out the decision, which has the call's arguments. */
function answerOf<Value>(result: GuardResult<Value>): Answer<Value> {
  const { id, tool, rule, state } = result.decision;
  if (result.status === "held") return { waiting: `${tool} is held as ${id}. Answer it with: rungs review` };
  if (state === "failed") return { done: false, why: `${tool} ran and failed.` };
  if (result.status === "executed") return { done: true, value: result.value };
  if (rule !== "already_released") return { done: false, why: result.message };

  // An earlier try at this step was released, and DBOS never heard how it ended.
  if (state === "succeeded") return { done: true, value: (result.decision.result?.output ?? null) as Value | null };
  const when = state === "released" ? "Once its result_timeout has passed" : "Find out, then";
  return { waiting: `Nobody knows whether ${tool} took effect. ${when}: rungs settle ${id} succeeded (or failed)` };
}
