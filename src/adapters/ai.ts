import { isAsyncFunction, isGeneratorFunction } from "node:util/types";
import type { ModelMessage, Tool, ToolApprovalStatus, ToolExecutionOptions, ToolSet } from "ai";
import type { Agent } from "../api/rungs.js";
import { answersIn, turnOf } from "./ai/history.js";
import { finalValue, noted, plainOutput, streamOf } from "./ai/output.js";
import { editNoteOf, refusalOf, withEditNote } from "./frameworks/messages.js";
import type { GateOptions } from "./frameworks/options.js";
import { refuseOwnApproval, refuseUngated } from "./frameworks/refusals.js";
import { isHold, isLeave, isOutage, type Reply, type ToolCall, ToolCalls } from "./frameworks/tool-call.js";

/** Settings for `generateText`, `streamText` or `ToolLoopAgent`. Pass all three. */
export interface GatedTools<Tools> {
  tools: Tools;
  /** Pauses for a hold. The request's `reason` begins with the decision's id. */
  toolApproval(options: {
    toolCall: { toolName: string; toolCallId: string; input: unknown };
    messages: ModelMessage[];
  }): Promise<ToolApprovalStatus>;
  /** Tells the gate of approval requests that the application rejected. Call it from an `onStart` of your own. */
  onStart(event: { messages?: readonly ModelMessage[] }): Promise<void>;
}

/** Puts a run's tools behind the gate. Spread the result into the call's settings. */
export function gateTools<Tools extends ToolSet>(agent: Agent, tools: Tools, options: GateOptions): GatedTools<Tools> {
  const calls = new ToolCalls<never>(agent, options);
  const gated = new Map<string, Tool>();
  // A call's input is the one object that the SDK hands to the approval, the execution and the model's output alike.
  const replies = new WeakMap<object, { id: string; reply: Reply }>();
  const notes = new WeakMap<object, string>();
  const idsOfStep = new WeakMap<object, Set<string>>();

  const callOf = (tool: string, input: unknown, id: string, turn: number): ToolCall<never> => ({
    tool,
    input,
    id,
    turn,
    source: undefined as never,
  });

  function gate(name: string, tool: Tool, execute: NonNullable<Tool["execute"]>): Tool {
    async function run(input: unknown, given: ToolExecutionOptions<unknown>, onValue?: (value: unknown) => void) {
      const { toolCallId: id, messages, abortSignal } = given;
      const asked = replies.get(Object(input));
      if (asked?.id === id) replies.delete(Object(input));
      const reply =
        asked?.id === id ? asked.reply : await calls.ask(callOf(name, input, id, turnOf(id, messages)), abortSignal);
      if (reply instanceof Error) throw reply;
      if (!isLeave(reply)) throw new Error(refusalOf(reply, tool.toModelOutput && (() => undefined)), { cause: reply });
      const note = editNoteOf(reply);
      if (note) notes.set(Object(input), note);
      const start = (released: unknown) => finalValue(execute.call(tool, released, given), onValue);
      return calls.run(reply, input, start, abortSignal).catch((error) => Promise.reject(withEditNote(reply, error)));
    }
    const streams = isAsyncFunction(execute) && isGeneratorFunction(execute);
    return {
      ...tool,
      execute: (input, given) => (streams ? streamOf((onValue) => run(input, given, onValue)) : run(input, given)),
      toModelOutput: async (result) =>
        noted((await tool.toModelOutput?.(result)) ?? plainOutput(result.output), notes.get(Object(result.input))),
    } as Tool;
  }

  for (const [name, tool] of Object.entries(tools as Record<string, Tool>)) {
    if (tool.needsApproval) refuseOwnApproval(name);
    if (calls.isUngated(name)) continue;
    if (tool.isProviderExecuted) refuseUngated(name, "the provider runs it");
    if (!tool.execute) refuseUngated(name, "it has no execute function");
    gated.set(name, gate(name, tool, tool.execute));
  }

  return {
    tools: { ...tools, ...Object.fromEntries(gated) },

    async toolApproval({ toolCall: { toolName, toolCallId: id, input }, messages }) {
      if (!gated.has(toolName)) {
        if (calls.isUngated(toolName)) return "not-applicable";
        return { type: "denied", reason: `${toolName} did NOT run, since it was not given to gateTools.` };
      }
      // The SDK pauses all of a step's calls that share an id, so only the first may be given leave here.
      const seen = idsOfStep.get(messages) ?? new Set();
      const repeated = seen.has(id);
      idsOfStep.set(messages, seen.add(id));
      const resumed = answersIn(messages).some(({ call }) => call.input === input);
      if (resumed || repeated || input !== Object(input)) return "not-applicable";

      const call = callOf(toolName, input, id, turnOf(id, messages));
      const reply = await calls.ask(call);
      if (isHold(reply)) {
        await calls.announce(reply, call);
        return { type: "user-approval", reason: `${reply.id} ${reply.reason}` };
      }
      replies.set(Object(input), { id, reply });
      return "not-applicable";
    },

    async onStart({ messages = [] }) {
      for (const { call, turn, approved, reason } of answersIn(messages)) {
        if (approved || !gated.has(call.toolName)) continue;
        const reply = await calls.reject(callOf(call.toolName, call.input, call.toolCallId, turn), reason);
        // The SDK drops what this callback throws.
        if (isOutage(reply)) process.emitWarning(`A rejection was not recorded. ${reply.message}`, "RungsWarning");
      }
    },
  };
}
