import { Agent, RunState, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";

setTracingDisabled(true);

export function scriptedModel(turns) {
  const callOf = ({ id, name = "issue_refund", args }) => functionCall(name, args, { callId: id });
  return new ScriptedModel([...turns.map((calls) => calls.map(callOf)), [assistantMessage("Done.")]]);
}

/** The SDK has no mark for an error, so the text is all that the model gets. */
export function toldTo(model) {
  return [model.lastCall?.request.input ?? []]
    .flat()
    .filter(({ type }) => type === "function_call_result")
    .map(({ output }) => ({ text: output.text ?? JSON.stringify(output) }));
}

export async function running({ createGate }, { agent, options, schema, execute, turns = [], saved, ...given }) {
  const gate = createGate(agent, options);
  const refund = gate.tool({
    name: "issue_refund",
    description: "Refunds an order.",
    parameters: schema,
    execute: (args, _, details) => execute(args, details.signal),
    ...given.definition,
  });
  const model = scriptedModel(turns);
  const support = new Agent({ name: "Support", model, tools: [refund], ...given.settings });
  const state = saved && (await RunState.fromString(support, saved));
  if (given.reject) for (const item of state.getInterruptions()) state.reject(item, { message: given.reject });
  const result = await run(support, state ? await gate.resume(state) : "Refund it.", { signal: given.signal });
  return { paused: result.interruptions.length > 0, told: toldTo(model), saved: result.state.toString() };
}
