import { checkGuardable, type Gate, runGuarded } from "./guard.js";
import type { Lifecycle } from "./lifecycle.js";
import { proposeAndWait } from "./plan-wait.js";
import type { Agent, GuardCallOptions, GuardOptions, Operations, Rungs } from "./rungs.js";

/** What `open` and `connect` have in common: `guard`, an agent's version, and a `close` that waits for work. */
export function handleOver(operations: Operations, gateFor: (agent: string) => Gate, lifecycle: Lifecycle): Rungs {
  return {
    ...tracked(operations, lifecycle),
    agent: (name, options) => agentOver(gateFor(name), options?.version, lifecycle),
    close: () => lifecycle.close(),
  };
}

function agentOver(bare: Gate, version: string | undefined, lifecycle: Lifecycle): Agent {
  const gate: Gate = {
    ...bare,
    decide: (call, options) => bare.decide({ ...call, version: call?.version ?? version }, options),
    proposePlan: (plan, options = {}) =>
      proposeAndWait(bare, { ...plan, version: plan?.version ?? version }, options, () => lifecycle.closing),
  };
  return {
    ...tracked(gate, lifecycle),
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
