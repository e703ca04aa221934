import { setMaxListeners } from "node:events";
import { inspect } from "node:util";
import { messageOf } from "../../api/errors.js";
import { Catalog } from "./catalog.js";
import {
  asId,
  edited,
  errorFrame,
  type Frame,
  field,
  type Id,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  ProtocolFault,
  requestId,
} from "./frames.js";
import { type CallScope, gateCall, type ProxySettings } from "./gated-call.js";
import { readCall } from "./read-call.js";
import { record } from "./results.js";
import type { SessionRun } from "./session-run.js";
import { Unfinished } from "./unfinished.js";
import { ask, type Exchange, type Upstream, UpstreamFailure } from "./upstream.js";

const MAX_IN_FLIGHT = 1000;

/** Where the replies to one message go. */
export interface Caller extends Omit<Exchange, "signal" | "mirrored"> {
  /** Aborted when nobody is left to hear the answer. */
  gone?: AbortSignal;
}

interface Flight {
  id: Id | null;
  frame: Frame;
  cancel: AbortController;
  leave: AbortController;
  forwarded: boolean;
  /** The client has cancelled it, and wants no response. */
  silent: boolean;
}

/** Stands between a client and one upstream session. It gates `tools/call`, and passes on everything else as it came. */
export class Relay {
  readonly #scope: CallScope;
  readonly #closing = new AbortController();
  readonly #flights = new Map<Flight, Promise<void>>();
  /** Ids in use, and the latest cancelled ones: a response to one must not pass for the result of another call. */
  readonly #ids = new Set<Id>();
  readonly #cancelledIds: Id[] = [];
  #draining = false;
  #closed: Promise<void> | null = null;

  /** With no `session`, messages come from any number of clients, whose ids mean nothing to each other. */
  constructor(settings: ProxySettings, upstream: Upstream, session: SessionRun | null) {
    const { agent, source, log } = settings;
    const unfinished = new Unfinished((decision, result) => record(agent, decision, result, log));
    const closing = this.#closing.signal;
    setMaxListeners(0, closing);
    this.#scope = { ...settings, upstream, session, unfinished, closing, catalog: new Catalog(agent, source) };
  }

  /** Resolves when all that the message gave rise to has gone to `caller`. It never throws. */
  async handle(frame: Frame, caller: Caller): Promise<void> {
    const id = requestId(frame);
    const fault = this.#admissionFault(id);
    if (fault) return caller.onFrame(errorFrame(fault));
    if (frame.message.method === "notifications/cancelled" && !this.#cancel(frame)) return;

    const flight = {
      id,
      frame,
      cancel: new AbortController(),
      leave: new AbortController(),
      forwarded: false,
      silent: false,
    };
    if (this.#draining) flight.leave.abort();
    const onGone = (): void => this.#callerLeft(flight);
    caller.gone?.addEventListener("abort", onGone);
    if (id !== null && this.#scope.session) this.#ids.add(id);
    const done = this.#serve(flight, caller).catch((error: unknown) => this.#fail(flight, caller, error));
    this.#flights.set(flight, done);
    await done;
    this.#flights.delete(flight);
    caller.gone?.removeEventListener("abort", onGone);
    if (id === null || !this.#scope.session) return;
    if (!(flight.forwarded && flight.cancel.signal.aborted)) this.#ids.delete(id);
    else if (this.#cancelledIds.push(id) > MAX_IN_FLIGHT) this.#ids.delete(this.#cancelledIds.shift() ?? id);
  }

  /** Passes on what the upstream says outside any request. */
  async listen(caller: Caller): Promise<void> {
    const stop = new AbortController();
    const onEnd = (): void => stop.abort();
    for (const signal of [caller.gone, this.#closing.signal]) signal?.addEventListener("abort", onEnd);
    await this.#scope.upstream
      .listen(this.#exchange(caller, stop.signal))
      .catch((error: unknown) => (stop.signal.aborted ? undefined : caller.onFrame(this.#errorFor(null, error))));
    this.#closing.signal.removeEventListener("abort", onEnd);
  }

  /** Answers the calls that wait for a person with their holds, and resolves once the other requests have ended. */
  async drain(): Promise<void> {
    this.#draining = true;
    for (const { leave } of this.#flights.keys()) leave.abort();
    await Promise.all([...this.#flights].map(([{ frame }, done]) => (isEndless(frame) ? undefined : done)));
  }

  /** Cuts off what still runs and records it as unknown, before the upstream is let go. */
  close(): Promise<void> {
    this.#closed ??= this.#shutDown();
    return this.#closed;
  }

  async #shutDown(): Promise<void> {
    const { agent, upstream, unfinished, session, log } = this.#scope;
    this.#closing.abort();
    for (const flight of this.#flights.keys()) abort(flight);
    await Promise.all(this.#flights.values());
    await unfinished.abandon();
    const run = session?.finished();
    const ended = run && agent.endRun(run).catch((error: unknown) => log(`The run was not ended. ${messageOf(error)}`));
    await Promise.all([ended, upstream.close()]);
  }

  #admissionFault(id: Id | null): ProtocolFault | null {
    if (this.#closing.signal.aborted) return new ProtocolFault(INTERNAL_ERROR, "The proxy is shutting down.", id);
    if (id !== null && this.#ids.has(id)) {
      // Without the id, since the client would take this for the answer to the request that has it.
      return new ProtocolFault(INVALID_REQUEST, `The id ${JSON.stringify(id).slice(0, 40)} is already in use.`);
    }
    // There is room for the cancellations and answers that would end the requests under way.
    if (this.#flights.size < MAX_IN_FLIGHT * (id === null ? 2 : 1)) return null;
    return new ProtocolFault(INTERNAL_ERROR, "1,000 requests are already under way.", id);
  }

  /** Returns whether the upstream is to hear of it. */
  #cancel({ message }: Frame): boolean {
    const id = asId(field(message, "params", "requestId"));
    const named = [...this.#flights.keys()].filter((flight) => id !== null && flight.id === id);
    for (const flight of named) {
      // With no session it may be another client's request, which comes to no harm by being told of its hold.
      if (!this.#scope.session) flight.leave.abort();
      else {
        flight.silent = true;
        abort(flight);
      }
    }
    return this.#scope.session !== null && named.every(({ forwarded }) => forwarded);
  }

  /** In a session, a broken connection is no cancellation: a tool that has started runs on, and its result is recorded. */
  #callerLeft(flight: Flight): void {
    if (!this.#scope.session || !flight.forwarded) abort(flight);
  }

  async #serve(flight: Flight, caller: Caller): Promise<void> {
    const { id, frame } = flight;
    const { upstream, catalog, unfinished } = this.#scope;
    const exchange = this.#exchange(caller, flight.cancel.signal);
    const method = String(frame.message.method);
    const onForward = (): void => {
      flight.forwarded = true;
    };
    if (id !== null && method === "tools/call") {
      const response = await gateCall(this.#scope, readCall(id, frame), {
        ...exchange,
        leave: flight.leave.signal,
        onForward,
      });
      if (!flight.silent) caller.onFrame(response);
      return;
    }
    onForward();
    if (id === null || !(method === "tools/list" || method.startsWith("tasks/"))) return upstream.send(frame, exchange);
    // The gate hears first, so that whatever the client does next meets a ledger that knows.
    const answer = ask(upstream, frame, exchange);
    if (method === "tools/list") await catalog.observe(frame, answer);
    caller.onFrame(await unfinished.observeResponse(frame, await answer));
  }

  #exchange({ headers, onHead, onFrame }: Caller, signal: AbortSignal): Exchange {
    const { catalog, unfinished } = this.#scope;
    return {
      headers,
      signal,
      onHead,
      onFrame(frame) {
        const { method, params } = frame.message;
        if (method === "notifications/tools/list_changed") catalog.forget();
        if (method === "notifications/tasks" || method === "notifications/tasks/status")
          void unfinished.observeStatus(params);
        onFrame(frame);
      },
    };
  }

  #fail({ id, silent, cancel }: Flight, caller: Caller, error: unknown): void {
    if (silent) return;
    const cutOff = cancel.signal.aborted && error === cancel.signal.reason;
    const frame = this.#errorFor(
      id,
      cutOff ? new UpstreamFailure("The request was cut off, and did NOT run.", false) : error,
    );
    if (id !== null || caller.headers) caller.onFrame(frame);
    else if (!cancel.signal.aborted) this.#scope.log(`A message was not delivered. ${messageOf(error)}`);
  }

  #errorFor(id: Id | null, error: unknown): Frame {
    if (error instanceof ProtocolFault) return errorFrame(error);
    if (error instanceof UpstreamFailure) {
      return error.refusal
        ? edited(error.refusal, ["id"], id)
        : errorFrame({ id, code: INTERNAL_ERROR, message: error.message });
    }
    this.#scope.log(`The proxy failed unexpectedly. This is a bug. ${inspect(error)}`);
    return errorFrame({ id, code: INTERNAL_ERROR, message: "The proxy failed unexpectedly." });
  }
}

function abort({ leave, cancel }: Flight): void {
  leave.abort();
  cancel.abort();
}

function isEndless({ message: { method } }: Frame): boolean {
  return method === "subscriptions/listen" || method === "events/stream";
}
