import type { Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { messageFor } from "../../api/guard.js";
import type { Agent } from "../../api/rungs.js";
import type { Catalog } from "./catalog.js";
import { type Frame, field, HEADER_MISMATCH, INVALID_PARAMS, ProtocolFault, statelessVersion } from "./frames.js";
import { headerFault, mirroredHeaders } from "./headers.js";
import { withMember } from "./json-text.js";
import { misspeltArgument } from "./misspelt-argument.js";
import { Progress } from "./progress.js";
import type { ToolCall } from "./read-call.js";
import { errorResult, withEditNotice } from "./replies.js";
import { record, resultOf } from "./results.js";
import type { SessionRun } from "./session-run.js";
import type { Round, Unfinished } from "./unfinished.js";
import { ask, type Exchange, type Head, type Log, type Upstream, UpstreamFailure } from "./upstream.js";

const RUN_HEADER = "rungs-run";

export interface ProxySettings {
  agent: Agent;
  /** The name under which the upstream's tool definitions are kept. */
  source: string;
  /** Seconds to wait for the answer to a hold. */
  wait: number;
  /** The run of every call, whatever the client says. */
  run?: string;
  log: Log;
}

/** What the calls that reach one upstream session have in common. */
export interface CallScope extends ProxySettings {
  upstream: Upstream;
  catalog: Catalog;
  unfinished: Unfinished;
  session: SessionRun | null;
  closing: AbortSignal;
}

export interface CallExchange extends Exchange {
  /** Ends the wait for a person. Unlike `signal`, it leaves alone a tool that is running. */
  leave: AbortSignal;
  onForward(): void;
}

/** Puts a `tools/call` to the gate, forwards it only on `execute`, and returns the response that the client gets. */
export async function gateCall(scope: CallScope, call: ToolCall, exchange: CallExchange): Promise<Frame> {
  const progress = new Progress(call.frame, exchange.onFrame);
  let leave: Round;
  try {
    leave =
      call.state === undefined
        ? { decision: await decide(scope, call, exchange, progress), asked: call.args, state: undefined }
        : await nextRound(scope, call);
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    scope.log(`A call of ${call.tool} did not run. ${error.message}`);
    // Other failures can name the ledger's or the server's address, which is not for the model.
    const callersFault = ["invalid_input", "too_large", "conflict"].includes(error.code);
    const why = callersFault ? error.message : `The gate could not decide (${error.code}).`;
    return errorResult(call, `${call.tool.slice(0, 256)} did NOT run. ${why}`);
  }
  const { decision } = leave;
  if (decision.verdict !== "execute") return errorResult(call, messageFor(decision), decision);
  return run(scope, call, leave, { ...exchange, onFrame: (frame) => progress.pass(frame) });
}

async function decide(scope: CallScope, call: ToolCall, exchange: CallExchange, progress: Progress): Promise<Decision> {
  const { agent, catalog, session } = scope;
  const deadline = performance.now() + scope.wait * 1000;
  if (!catalog.fresh) await listFirst(scope, call, exchange);
  checkAgainstSchema(catalog, call, exchange);
  const { tool, args, key } = call;
  const run = scope.run ?? call.run ?? exchange.headers?.[RUN_HEADER] ?? session?.use();
  const first = await agent.decide({ tool, args, run, key }, { signal: exchange.signal });
  session?.note(first);
  const wait = (deadline - performance.now()) / 1000;
  if (first.verdict !== "hold" || wait <= 0 || exchange.leave.aborted) return first;

  const waited = agent
    .decide({ tool, args, run, key, wait }, { signal: exchange.leave })
    .catch((error: unknown) => (exchange.leave.aborted ? first : Promise.reject(error)));
  const last = await progress.during(first, waited);
  session?.note(last);
  return last;
}

/** If the server turns the listing away, the client learns why, and no approval is spent on a call that would fare alike. */
async function listFirst({ catalog, upstream, closing }: CallScope, call: ToolCall, exchange: Exchange): Promise<void> {
  let head: Head | undefined;
  const listing = {
    headers: exchange.headers,
    onHead(given: Head) {
      head = given;
    },
    onFrame: (frame: Frame) => (frame.text === "" ? undefined : exchange.onFrame({ ...frame, event: undefined })),
  };
  await catalog.refresh(upstream, call.frame, listing, closing).catch((error: unknown) => {
    if (!(error instanceof UpstreamFailure)) throw error;
    if (head && head.status >= 400) exchange.onHead?.(head);
    const message = `${call.tool.slice(0, 256)} did NOT run, since the tools could not be listed. ${error.message}`;
    throw new UpstreamFailure(message, false, error.refusal);
  });
}

function checkAgainstSchema(catalog: Catalog, { id, frame, tool, args }: ToolCall, { headers }: Exchange): void {
  const schema = catalog.schemaOf(tool);
  const misspelt = misspeltArgument(schema, args);
  if (misspelt !== null) throw new ProtocolFault(INVALID_PARAMS, `${tool} did NOT run: the call ${misspelt}.`, id);
  const mismatch =
    headers && headerFault(mirroredHeaders(schema, args), headers, statelessVersion(frame) !== undefined);
  if (mismatch) throw new ProtocolFault(HEADER_MISMATCH, mismatch, id);
}

/** A later round runs on the leave of the first, for as long as that call has no result and has not timed out. */
async function nextRound({ agent, unfinished }: CallScope, call: ToolCall): Promise<Round> {
  const round = unfinished.takeRound(call);
  if (round && (await agent.getDecision(round.decision.id)).state === "released") return round;
  const message = "The requestState is not one that was given for this call, or was used already, or has expired.";
  throw new ProtocolFault(INVALID_PARAMS, message, call.id);
}

async function run(scope: CallScope, call: ToolCall, leave: Round, exchange: CallExchange): Promise<Frame> {
  const { agent, catalog, upstream, unfinished, log } = scope;
  const { decision, asked } = leave;
  const stateless = statelessVersion(call.frame) !== undefined;
  const mirrored = stateless ? mirroredHeaders(catalog.schemaOf(call.tool), decision.args) : undefined;
  let response: Frame;
  try {
    if (!exchange.signal.aborted) exchange.onForward();
    response = await ask(upstream, released(call, leave), { ...exchange, mirrored });
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    // An earlier round did reach the tool.
    const unknown = error.reached || call.state !== undefined;
    const ended = await record(agent, decision, { status: unknown ? "unknown" : "failed", output: error.message }, log);
    if (!unknown && error.refusal) throw error;
    const text = unknown ? unknownText(call, error.message) : `${call.tool} did NOT run. ${error.message}`;
    return errorResult(call, text, ended);
  }
  const open = unfinished.keep(response, decision, asked);
  if (open) return open;
  const result = resultOf(response.message);
  const ended = await record(agent, decision, result, log);
  return result.status === "unknown"
    ? errorResult(call, unknownText(call, String(result.output)), ended)
    : withEditNotice(response, ended);
}

function unknownText({ tool }: ToolCall, why: string): string {
  return `It is UNKNOWN whether ${tool} ran. ${why} Do not repeat the call: a person must check.`;
}

/** The client's request, with the arguments that the gate released and the state that the upstream gave. */
function released({ frame }: ToolCall, { decision, state }: Round): Frame {
  const { params } = frame.message;
  let { text } = frame;
  const set = (name: string, value: unknown): void => {
    if (value !== undefined || field(params, name) !== undefined)
      text = withMember(text, ["params", name], JSON.stringify(value));
  };
  if (field(params, "arguments") !== undefined || Object.keys(decision.args).length > 0)
    set("arguments", decision.args);
  set("requestState", state);
  return { text, message: JSON.parse(text) };
}
