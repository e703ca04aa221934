import { ChildUpstream, SUBSCRIPTION_KEY } from "./child-upstream.js";
import {
  answers,
  CAPABILITIES_KEY,
  edited,
  errorFrame,
  type Frame,
  field,
  frameOf,
  INVALID_PARAMS,
  requestId,
  STATELESS_VERSION,
  statelessVersion,
  UNSUPPORTED_VERSION,
} from "./frames.js";
import type { Exchange, Log, Upstream } from "./upstream.js";

const TOKEN = ["params", "_meta", "progressToken"];
const ID_PLACES = [
  ["params", "_meta", SUBSCRIPTION_KEY],
  ["result", "_meta", SUBSCRIPTION_KEY],
];

/**
 * One process for all the stateless requests of a listener, started again when it has ended. Clients choose ids and
 * progress tokens with no regard to each other, so each request travels under a number of its own.
 */
export class SharedChild implements Upstream {
  readonly ended = new Promise<string>(() => {});
  readonly #command: string[];
  readonly #log: Log;
  #child: ChildUpstream | null = null;
  #lastNumber = 0;

  constructor(command: string[], log: Log) {
    this.#command = command;
    this.#log = log;
  }

  async send(frame: Frame, exchange: Exchange): Promise<void> {
    const child = this.#child ?? this.#start();
    const id = requestId(frame);
    if (id === null) return child.send(frame, exchange);
    const number = ++this.#lastNumber;
    const token = field(frame.message, ...TOKEN);
    const restore = (reply: Frame): Frame => {
      if (token !== undefined && field(reply.message, "params", "progressToken") === number) {
        return edited(reply, ["params", "progressToken"], token);
      }
      const places = ID_PLACES.filter((place) => field(reply.message, ...place) === number);
      return [...places, ...(answers(reply, number) ? [["id"]] : [])].reduce(
        (each, place) => edited(each, place, id),
        reply,
      );
    };
    const numbered = edited(token === undefined ? frame : edited(frame, TOKEN, number), ["id"], number);
    const quiet: Exchange = { signal: new AbortController().signal, onFrame() {} };
    const cancel = (): void => {
      child.send(frameOf({ method: "notifications/cancelled", params: { requestId: number } }), quiet).catch(() => {});
    };
    exchange.signal.addEventListener("abort", cancel);
    await child
      .send(numbered, { ...exchange, onFrame: (reply) => exchange.onFrame(restore(reply)) })
      .finally(() => exchange.signal.removeEventListener("abort", cancel));
  }

  async listen({ onHead }: Exchange): Promise<void> {
    onHead?.({ status: 405, headers: { allow: "POST" } });
  }

  async close(): Promise<void> {
    await this.#child?.close();
  }

  #start(): ChildUpstream {
    const child = new ChildUpstream(this.#command, this.#log, true);
    this.#child = child;
    void child.ended.then(() => {
      this.#child = null;
    });
    return child;
  }
}

/** A server on stdio may settle its revision at the first message, so one client could settle it wrongly for all. */
export function envelopeRefusal(frame: Frame): Frame | null {
  const id = requestId(frame);
  const requested = statelessVersion(frame);
  if (requested === undefined || (id !== null && !field(frame.message, "params", "_meta", CAPABILITIES_KEY))) {
    const message = "With no Mcp-Session-Id from initialize, _meta must name a protocol version and capabilities.";
    return errorFrame({ id, code: INVALID_PARAMS, message });
  }
  if (requested === STATELESS_VERSION) return null;
  const data = { supported: [STATELESS_VERSION], requested };
  return frameOf({ id, error: { code: UNSUPPORTED_VERSION, message: "Unsupported protocol version", data } });
}
