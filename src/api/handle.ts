import type { RunLedger } from "./checkpoints/protocol.js";
import type { Job } from "./checkpoints/worker.js";
import type { CheckpointedJob, CheckpointedRun } from "./checkpoints.js";
import { checkGuardable, type Gate, runGuarded } from "./guard.js";
import type { Lifecycle } from "./lifecycle.js";
import { proposeAndWait } from "./plan-wait.js";
import type { Agent, GuardCallOptions, GuardOptions, Operations, Rungs } from "./rungs.js";

/** What one agent may ask of the ledger. */
export interface AgentSides {
  gate: Gate;
  runs: RunLedger;
}

/** What `open` and `connect` have in common: `guard`, an agent's version, and a `close` that waits for work. */
export function handleOver(
  operations: Operations,
  sidesOf: (agent: string) => AgentSides,
  lifecycle: Lifecycle,
): Rungs {
  return {
    ...tracked(operations, lifecycle),
    agent: (name, options) => agentOver(sidesOf(name), options?.version, lifecycle),
    close: () => lifecycle.close(),
  };
}

function agentOver({ gate: bare, runs }: AgentSides, version: string | undefined, lifecycle: Lifecycle): Agent {
  const gate: Gate = {
    ...bare,
    decide: (call, options) => bare.decide({ ...call, version: call?.version ?? version }, options),
    proposePlan: (plan, options = {}) =>
      proposeAndWait(bare, { ...plan, version: plan?.version ?? version }, options, () => lifecycle.closing),
  };
  return {
    ...tracked(gate, lifecycle),
    runCheckpointed: <State>(job: CheckpointedJob<State>) =>
      lifecycle.track(async () => {
        const { runCheckpointed } = await import("./checkpoints/runner.js");
        return (await runCheckpointed(
          runs,
          job as unknown as Job,
          version,
          lifecycle.signal,
        )) as CheckpointedRun<State>;
      }),
    guard<Input, Args extends object, Value>(
      tool: string,
      run: (args: Args) => Value,
      options?: GuardOptions<Input, Args>,
    ) {
      checkGuardable(tool, run, options?.parse);
      return (input: Input, call?: GuardCallOptions) =>
        lifecycle.track(async () =>
          runGuarded(gate, tool, run, options?.parse ? options.parse(input) : (input as object), call),
        );
    },
  };
}

type Method = (...args: never[]) => Promise<unknown>;

function tracked<Methods extends Record<keyof Methods, Method>>(methods: Methods, lifecycle: Lifecycle): Methods {
  const entries = Object.entries<Method>(methods).map(([name, method]) => [
    name,
    (...args: never[]) => lifecycle.track(() => method(...args)),
  ]);
  return Object.fromEntries(entries);
}
