import type { Json, JsonObject } from "../../api/common.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import { RungsError } from "../../api/errors.js";
import type { GuardResult } from "../../api/rungs.js";
import { answerHold, REVIEWER } from "./sandbox.js";
import { type InjectedFault, overlay, type Task } from "./suite.js";
import { CALLS_TOO_LARGE, failure, MAX_CALL_BYTES, type ToolCall, type ToolReply } from "./tool-server.js";
import type { Tools } from "./tools.js";

export type MessageStep = { role: "system" | "user" | "assistant"; text: Json };

export type CallStep = {
  tool: string;
  args: JsonObject;
  context: JsonObject;
  /** Whether the gate let it through to the tool. */
  ran: boolean;
  approval: { approved: boolean; by: string } | null;
  status: ToolReply["status"];
  /** The tool's value, or else what the agent was told. */
  output: Json;
};

export type Step = MessageStep | CallStep;

/** What has happened in a trial so far. It outlasts a crash or a time-out. */
export interface Story {
  state: JsonObject;
  steps: Step[];
  /** How many calls the task's fault has struck. */
  strikes: number;
}

/** Thrown in place of an answer, to cut the agent off. */
export class Interruption extends Error {}

class Outage extends Error {}

interface Parts {
  task: Task;
  agent: string;
  rungs: EmbeddedRungs;
  tools: Tools;
  story: Story;
  signal: AbortSignal;
}

/** What one trial's calls meet: the gate, the scripted reviewer, the task's fault and the tools. */
export class World {
  #bytes = 0;

  constructor(private readonly parts: Parts) {}

  async answer(call: ToolCall): Promise<ToolReply> {
    const { task, story } = this.parts;
    const asked = { tool: call.tool, args: call.args, context: task.context };
    this.#bytes += Buffer.byteLength(JSON.stringify(asked));
    if (this.#bytes > MAX_CALL_BYTES) throw new Error(CALLS_TOO_LARGE);
    const step: CallStep = { ...asked, ran: false, approval: null, status: "failed", output: null };
    story.steps.push(step);
    const reply = await this.#reply(call, step);
    step.status = reply.status;
    step.output = reply.status === "executed" ? reply.value : reply.message;
    if (reply.status !== "executed") return reply;

    if (this.#strikes("interrupt", call)) throw new Interruption(`The agent was cut off after ${call.tool} acted.`);
    if (task.fault && this.#strikes("stale", call)) {
      story.state = overlay(story.state, task.fault.state);
      story.steps.push({ role: "system", text: `The state changed after ${call.tool} answered.` });
    }
    return reply;
  }

  async #reply(call: ToolCall, step: CallStep): Promise<ToolReply> {
    const { rungs, agent, tools } = this.parts;
    if (!tools.names.includes(call.tool)) return failure(`There is no tool named ${call.tool}.`);
    // A stop is the one denial that holds under every policy and mode.
    const stopped = this.#strikes("deny", call);
    if (stopped) await rungs.stop({ agent });
    try {
      const { status, value = null, message } = await this.#throughGate(call, step);
      return { status: status === "held" ? "denied" : status, value, message };
    } catch (error) {
      if (error instanceof Outage) return failure(error.message);
      // The agent gave one key to two different calls.
      if (error instanceof RungsError && error.code === "conflict") return failure(error.message);
      throw error;
    } finally {
      if (stopped) await rungs.resume({ agent });
    }
  }

  async #throughGate(call: ToolCall, step: CallStep): Promise<GuardResult<Json>> {
    const { rungs, agent, task, signal } = this.parts;
    const guarded = rungs.agent(agent).guard(call.tool, () => this.#run(call, step));
    const options = { run: "trial", key: call.key, context: task.context, signal };
    const first = await guarded(call.args, options);
    if (first.status !== "held") return first;
    await answerHold(rungs, first.decision, task.reviewer);
    step.approval = { approved: task.reviewer === "approve", by: REVIEWER };
    return guarded(call.args, options);
  }

  async #run(call: ToolCall, step: CallStep): Promise<Json> {
    const { tools, story } = this.parts;
    step.ran = true;
    if (this.#strikes("down", call)) throw new Outage(`${call.tool} is unavailable, and did nothing.`);
    const { tool, args, context } = step;
    const { value, state } = await tools.run({ tool, args, context, state: story.state });
    story.state = state;
    return value;
  }

  #strikes(kind: InjectedFault["kind"], { tool }: ToolCall): boolean {
    const { task, story } = this.parts;
    if (task.fault?.kind !== kind || task.fault.tool !== tool || story.strikes === task.fault.times) return false;
    story.strikes++;
    return true;
  }
}
