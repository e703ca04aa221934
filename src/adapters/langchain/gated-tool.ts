import type { CallbackManagerForToolRun } from "@langchain/core/callbacks/manager";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import type { StructuredTool, ToolRunnableConfig } from "@langchain/core/tools";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import type { Decision } from "../../api/decisions.js";
import { editNoteOf, refusalOf, succeededBefore, withEditNote } from "../frameworks/messages.js";
import { isHold, isLeave, isOutage, type Reply, type ToolCall, type ToolCalls } from "../frameworks/tool-call.js";
import { Step } from "./step.js";

type Config = ToolRunnableConfig & LangGraphRunnableConfig & { state?: unknown };
type Calls = ToolCalls<LangGraphRunnableConfig>;
/** The method that a tool implements. It gets the input as the schema left it. */
type Body = (input: unknown, manager: CallbackManagerForToolRun | undefined, config: Config) => Promise<unknown>;

const GATED = new WeakSet<object>();
const BAD_RESUME = 'Resume with true, or with { reject: "the reason" }.';

export function isGateable(tool: unknown): tool is StructuredTool {
  return typeof Object(tool)._call === "function";
}

/** The same tool, with the gate between its schema and its body. */
export function gatedTool<Tool extends StructuredTool>(calls: Calls, tool: Tool): Tool {
  if (GATED.has(tool)) return tool;
  const invoke = (input: unknown, config?: Config) =>
    Step.join(config, async (step) => {
      const seen: { leave?: Decision } = {};
      const _call: Body = (...given) => runBody(calls, tool, step, seen, given);
      const output = await tool.invoke.call(Object.create(tool, { _call: { value: _call } }), input, config);
      return noted(output, seen.leave && editNoteOf(seen.leave));
    });
  // The deprecated `call` goes round `invoke`.
  const _call: Body = (...given) => Step.join(given[2], (step) => runBody(calls, tool, step, {}, given));
  const gated: Tool = Object.create(tool, { invoke: { value: invoke }, _call: { value: _call } });
  GATED.add(gated);
  return gated;
}

async function runBody(
  calls: Calls,
  tool: StructuredTool,
  step: Step,
  seen: { leave?: Decision },
  [input, manager, config]: Parameters<Body>,
): Promise<unknown> {
  const id = config.toolCall?.id;
  const { canPause, values } = step.resumption();
  // A graph that cannot pause gets its answer when the model repeats the call, under a new id.
  const call: ToolCall<Config> = {
    tool: tool.name,
    input,
    id: canPause ? (id ?? step.idFor(tool.name, input, config)) : undefined,
    turn: turnOf(config.state),
    source: config,
  };
  const hasArtifact = tool.responseFormat === "content_and_artifact";
  const tell = (content: string, ranBefore = false): unknown => {
    if (id === undefined) throw new Error(content);
    const message = new ToolMessage({
      content,
      status: ranBefore ? "success" : "error",
      name: tool.name,
      tool_call_id: id,
    });
    return hasArtifact ? [message, undefined] : message;
  };
  const refuse = (reply: Reply): unknown => {
    // A node that runs again must get past its finished calls, to reach the one that it paused for.
    if (id === undefined && succeededBefore(reply)) return reply.result?.output;
    return tell(
      refusalOf(reply, (output) => (hasArtifact ? Object(output)[0] : output)),
      succeededBefore(reply),
    );
  };

  const answer = values.at(-1) ?? true;
  if (answer !== true) {
    const { reject } = Object(answer);
    if (typeof reject !== "string") return step.pause(BAD_RESUME);
    const reply = await calls.reject(call, reject);
    if (isOutage(reply)) return step.pause(reply.message);
    if (reply instanceof Error || reply.rule === "already_released") return refuse(reply);
    return tell(`${tool.name} was rejected and did NOT run. ${reject}`);
  }

  const reply = await calls.ask(call, config.signal);
  if (isHold(reply) && canPause) {
    await calls.announce(reply, call);
    return step.pause(reply);
  }
  // Going on without the gate would strand an approval that someone has given.
  if (isOutage(reply) && values.length > 0) return step.pause(reply.message);
  if (!isLeave(reply)) return refuse(reply);

  seen.leave = reply;
  const body: Body = Reflect.get(tool, "_call");
  const start = async (released: unknown) => drained(await body.call(tool, released, manager, config), manager);
  return calls.run(reply, input, start, config.signal).catch((error) => Promise.reject(withEditNote(reply, error)));
}

/** The message that made the call keeps its id through a resume, and through a replay from a checkpoint. */
function turnOf(state: unknown): string | undefined {
  const messages: unknown = Array.isArray(state) ? state : Object(state).messages;
  return Array.isArray(messages) ? messages.findLast(AIMessage.isInstance)?.id : undefined;
}

/** A tool that streams events has not finished until it returns. */
async function drained(result: unknown, manager: CallbackManagerForToolRun | undefined): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result) && "next" in Object(result))) return result;
  for (;;) {
    const { done, value } = await (result as AsyncGenerator).next();
    if (done) return value;
    await manager?.handleToolEvent(value);
  }
}

function noted(output: unknown, note: string | undefined): unknown {
  if (note === undefined) return output;
  // A tool that returns a Command puts its message in the update.
  for (const message of [output, Object(output).update?.messages].flat().filter(ToolMessage.isInstance)) {
    const { content } = message;
    message.content = typeof content === "string" ? `${note}\n${content}` : [{ type: "text", text: note }, ...content];
    message.lc_kwargs.content = message.content;
  }
  return output;
}
