import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { Call, Decision } from "../../api/decisions.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { runGuarded } from "../../api/guard.js";
import { snapshotObject } from "../../api/json.js";
import type { Agent } from "../../api/rungs.js";
import { TOOL_CALL_ID } from "../../api/telemetry.js";
import { argumentsOf, inputOf } from "./arguments.js";
import type { GateOptions } from "./options.js";

/** One call of a tool, as a framework gives it. */
export interface ToolCall<Source> {
  tool: string;
  /** After the schema's coercion. */
  input: unknown;
  id: string | undefined;
  /** Tells apart the calls of one run to which a provider gave one id. */
  turn?: string | number;
  source: Source;
}

/** The gate's reply, or why there is none. */
export type Reply = Decision | Error;

export const isHold = (reply: Reply): reply is Decision => !(reply instanceof Error) && reply.verdict === "hold";
export const isLeave = (reply: Reply): reply is Decision => !(reply instanceof Error) && reply.verdict === "execute";

/** Asking again may help, as it would not with arguments that the gate refuses to read. */
export const isOutage = (reply: Reply): reply is Error =>
  reply instanceof Error && !["invalid_input", "too_large"].includes(Object(reply.cause).code);

/** The steps that every framework takes with a call, each at its own moment. */
export class ToolCalls<Source> {
  constructor(
    private readonly agent: Agent,
    private readonly options: GateOptions<Source>,
  ) {
    if (typeof agent?.decide !== "function")
      throw new RungsError("invalid_input", 'The first argument must be an agent, such as rungs.agent("support").');
    if (!options?.run)
      throw new RungsError("invalid_input", "`run` is needed, since tool call ids repeat across runs.");
  }

  /** Never throws, since that would make the framework drop the calls beside this one, which may have leave. */
  async ask(call: ToolCall<Source>, signal?: AbortSignal): Promise<Reply> {
    try {
      const options = { signal, [TOOL_CALL_ID]: call.id };
      return await this.agent.decide(this.callOf(call), options);
    } catch (cause) {
      return new Error(`${call.tool} did NOT run, since it could not be put to the gate. ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  async announce(hold: Decision, call: ToolCall<Source>): Promise<void> {
    try {
      await this.options.onHold?.(hold, call.id ?? "");
    } catch (error) {
      process.emitWarning(`onHold failed for ${hold.id}: ${messageOf(error)}`, "RungsWarning");
    }
  }

  /** Runs the tool on the arguments released, and reports what became of it. */
  async run<Value>(
    leave: Decision,
    input: unknown,
    tool: (input: unknown) => Value,
    signal: AbortSignal | undefined,
  ): Promise<Awaited<Value>> {
    const decided = { ...this.agent, decide: async () => leave };
    const run = (args: object): Value => tool(inputOf(args, input));
    return (await runGuarded(decided, leave.tool, run, leave.args, { signal })).value as Awaited<Value>;
  }

  /** Closes leave that will not be used. If the report is lost, the decision turns unknown. */
  async forgo(reply: Reply, why: string): Promise<void> {
    if (!isLeave(reply)) return;
    await this.agent
      .reportResult(reply.id, { status: "failed", output: `The tool never started: ${why}` })
      .catch(() => {});
  }

  /** Records a rejection that the application gave its framework, so that no later resume can run the call. */
  async reject(call: ToolCall<Source>, why = ""): Promise<Reply> {
    let reply = await this.ask(call);
    if (isHold(reply)) {
      const reason = why.slice(0, 1000).toWellFormed().replaceAll("\0", "") || undefined;
      try {
        return await this.agent.reportAnswer(reply.id, { answer: "reject", reason });
      } catch (cause) {
        // A reviewer may have answered meanwhile.
        reply = await this.ask(call);
        if (isHold(reply))
          return new Error(`${call.tool} did NOT run, and is still held. ${messageOf(cause)}`, { cause });
      }
    }
    // An agent cannot take back a reviewer's approval, but it can use it up.
    await this.forgo(reply, "the application rejected the call.");
    return reply;
  }

  isUngated(tool: string): boolean {
    return this.options.ungated?.includes(tool) ?? false;
  }

  private callOf({ tool, input, id, turn = 0, source }: ToolCall<Source>): Call {
    const read = <Value>(option: Value | ((source: Source) => Value)): Value =>
      typeof option === "function" ? (option as (source: Source) => Value)(source) : option;
    const { run, context, subject, cycle } = this.options;
    const args = snapshotObject(argumentsOf(input), "args");
    const call = {
      tool,
      args,
      run: read<string>(run),
      context: read<object | undefined>(context),
      subject: read<string | undefined>(subject),
      cycle: read<string | undefined>(cycle),
    };
    if (!call.run) throw new RungsError("invalid_input", "It belongs to no run. Set the `run` option.");
    if (id === undefined) return call;
    return {
      ...call,
      key: createHash("sha256")
        .update(`${canonicalize([id, turn, tool, args])}`)
        .digest("base64url"),
    };
  }
}
