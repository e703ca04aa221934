import { type FunctionTool, type RunContext, type RunState, type Tool, tool } from "@openai/agents";
import { getFunctionToolDisplayName } from "@openai/agents/utils";
import type { Decision } from "../api/decisions.js";
import { RungsError } from "../api/errors.js";
import type { Agent } from "../api/rungs.js";
import { editNoteOf, refusalOf } from "./frameworks/messages.js";
import type { GateOptions } from "./frameworks/options.js";
import { refuseOwnApproval, refuseUngated } from "./frameworks/refusals.js";
import { isHold, isLeave, isOutage, type Reply, type ToolCall, ToolCalls } from "./frameworks/tool-call.js";
import { noted } from "./openai-agents/output.js";
import { ungatedIn } from "./openai-agents/ungated.js";

export interface Gate {
  /** The SDK's `tool`, behind the gate. An agent that has such a tool refuses to run with any that is not gated. */
  tool: typeof tool;
  /** Readies a paused state for `run`: records the calls that the application rejected, and leaves the rest to the gate. */
  resume<State extends Pick<RunState<never, never>, "getInterruptions" | "approve">>(state: State): Promise<State>;
}

type Definition = Parameters<typeof tool<undefined, unknown, unknown>>[0];
type Built = FunctionTool<unknown, undefined, unknown>;
type CallReader = (context: RunContext, json: string, id: string | undefined) => Promise<ToolCall<never> | undefined>;

/** Shared, so that an agent may hand off to one that has a gate of its own. */
const GATED = new WeakMap<object, { calls: ToolCalls<never>; readCall: CallReader }>();
const gateOf = (each: Tool<never>) => (each.type === "function" ? GATED.get(each.invoke) : undefined);

/** An option that is a function reads the `context` that was given to `run`. */
export function createGate<Context = unknown>(agent: Agent, options: GateOptions<Context>): Gate {
  const calls = new ToolCalls<never>(agent, options as GateOptions<never>);
  return { tool: ((definition: Definition) => gatedTool(calls, definition)) as typeof tool, resume };
}

function gatedTool(calls: ToolCalls<never>, definition: Definition): Built {
  const replies = new WeakMap<RunContext, Map<string | undefined, Reply>>();
  const released = new WeakMap<object, { leave: Decision; input: unknown }>();
  const take = (context: RunContext, id: string | undefined): Reply | undefined => {
    const reply = replies.get(context)?.get(id);
    replies.get(context)?.delete(id);
    return reply;
  };

  // Wrapping `execute`, and not the built tool, shows the gate an error before `errorFunction` turns it into a result.
  const inner: Built = tool({
    ...definition,
    name: definition.name ?? definition.execute.name,
    execute: (_, context, details) => {
      const call = released.get(Object(details?.toolCall));
      if (!call) throw new RungsError("invalid_input", `${inner.name} did NOT run: only the SDK's runner can call it.`);
      const start = (input: unknown) => definition.execute(input as never, context, details);
      return calls.run(call.leave, call.input, start, details?.signal);
    },
  } as Definition);
  const { name } = inner;
  if (definition.needsApproval) refuseOwnApproval(name);

  // The SDK keeps its parser to itself, but a tool that returns its input gives the same result.
  const { description, parameters, strict } = definition;
  const echo = (input: unknown) => ({ input });
  const parser = tool({ name, description, parameters, strict, errorFunction: null, execute: echo } as Definition);
  const readCall: CallReader = (context, json, id) =>
    parser.invoke(context, json).then(
      (parsed) => ({ tool: name, input: Object(parsed).input, id, source: context.context as never }),
      () => undefined,
    );

  const outer: Built = {
    ...inner,
    async isEnabled(context, owner) {
      for (const [tool, why] of ungatedIn(owner, (each) => gateOf(each) !== undefined))
        if (!calls.isUngated(tool)) refuseUngated(tool, why);
      return inner.isEnabled(context, owner);
    },

    // The runner goes straight from here through the input guardrails to `invoke`, for each call by itself.
    async needsApproval(context, given, id) {
      const call = await readCall(context, JSON.stringify(given), id);
      if (!call) return false;
      const reply = await calls.ask(call);
      if (isHold(reply)) {
        take(context, id);
        await calls.announce(reply, call);
        return true;
      }
      replies.set(context, (replies.get(context) ?? new Map()).set(id, reply));
      return false;
    },

    inputGuardrails: inner.inputGuardrails?.map((guardrail) => ({
      ...guardrail,
      async run(data) {
        let allowed = false;
        try {
          const result = await guardrail.run(data);
          allowed = (result.behavior?.type ?? "allow") === "allow";
          return result;
        } finally {
          const reply = allowed ? undefined : take(data.context, data.toolCall.callId);
          if (reply) await calls.forgo(reply, `the guardrail ${guardrail.name} stopped it.`);
        }
      },
    })),

    async invoke(context, json, details) {
      const id = details?.toolCall?.callId;
      const call = await readCall(context, json, id);
      if (!call || !details?.toolCall) return inner.invoke(context, json, details);
      const reply = take(context, id) ?? (await calls.ask(call, details.signal));
      // As text, past `errorFunction` and the output schema, which would dress it as one of the tool's own results.
      if (!isLeave(reply)) return refusalOf(reply);
      released.set(details.toolCall, { leave: reply, input: call.input });
      return noted(await inner.invoke(context, json, details), editNoteOf(reply));
    },
  };
  GATED.set(outer.invoke, { calls, readCall });
  return outer;
}

async function resume<State extends Pick<RunState<never, never>, "getInterruptions" | "approve">>(
  state: State,
): Promise<State> {
  const context: RunContext = Object(state)._context;
  for (const item of state.getInterruptions()) {
    const { rawItem, agent } = item;
    if (rawItem.type !== "function_call") continue;
    const gate = agent.tools.filter((each) => getFunctionToolDisplayName(each) === item.name).map(gateOf)[0];
    if (!gate) continue;
    const { callId } = rawItem;
    const toolName = item.toJSON().functionToolStateKey ?? rawItem.name;
    // This only ends the SDK's pause. The gate is asked when the tool is about to run.
    if (context.isToolApproved({ toolName, callId }) !== false) state.approve(item);
    else {
      const call = await gate.readCall(context, rawItem.arguments, callId);
      const reply = call && (await gate.calls.reject(call, context.getRejectionMessage(toolName, callId)));
      if (reply && isOutage(reply)) throw reply.cause;
    }
  }
  return state;
}
