import type { ChildProcess } from "node:child_process";
import type { Json } from "../../api/common.js";
import { launch } from "../../processes/launch.js";
import { asId, type Frame, field, type Id, MAX_UPSTREAM_BYTES, parseFrame, requestId } from "./frames.js";
import { EVENTS } from "./http-body.js";
import { lineSplitter } from "./lines.js";
import {
  cancelled,
  type Exchange,
  type Log,
  type Upstream,
  UpstreamFailure,
  untilAborted,
  within,
} from "./upstream.js";

/** For each of the two polite ways to end the process. The official clients kill the proxy after four seconds. */
const EXIT_MS = 700;
const MAX_BACKLOG = 100;
const STREAM = { status: 200, headers: { "content-type": EVENTS } };

export const SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId";

interface Pending {
  token: Json | undefined;
  exchange: Exchange;
  finish(failure?: UpstreamFailure): void;
}

/** An MCP server on stdio, in a process of its own that inherits no `RUNGS_` variable. */
export class ChildUpstream implements Upstream {
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #kill = new AbortController();
  readonly #pending = new Map<Id, Pending>();
  readonly #log: Log;
  readonly #shared: boolean;
  #listener: Exchange | null = null;
  #backlog: Frame[] = [];
  #gone: string | null = null;

  /** `shared` says that its requests come from several clients, so that none may hear what could be another's. */
  constructor([command = "", ...args]: string[], log: Log, shared = false) {
    const { child, ended } = launch(command, args, { stdio: ["pipe", "pipe", "inherit"] }, this.#kill.signal);
    this.#child = child;
    this.#log = log;
    this.#shared = shared;
    // A broken pipe is followed by the end of the process, which says more.
    child.stdin?.on("error", () => {});
    child.stdout?.on(
      "data",
      lineSplitter(MAX_UPSTREAM_BYTES, (line) => this.#read(line)),
    );
    // Either can come alone, as when a process that it started keeps the pipe, and no answer will follow.
    child.on("exit", () => void this.close());
    child.stdout?.on("end", () => void this.close());
    this.ended = ended.then((how) => {
      this.#gone = `The MCP server ${how ?? "exited."}`;
      this.#failAll(this.#gone);
      return this.#gone;
    });
  }

  async send(frame: Frame, exchange: Exchange): Promise<void> {
    const { stdin } = this.#child;
    if (exchange.signal.aborted) throw cancelled(false);
    if (this.#gone !== null || !stdin) throw new UpstreamFailure(this.#gone ?? "The MCP server did not start.", false);
    if (stdin.writableLength > MAX_UPSTREAM_BYTES) throw new UpstreamFailure("The MCP server is not reading.", false);
    stdin.write(`${frame.text}\n`);
    const id = requestId(frame);
    if (id === null) return;
    // As a server with sessions would. The status of a stateless reply depends on its error, so that one must wait.
    if (!this.#shared && exchange.headers?.accept?.includes(EVENTS)) exchange.onHead?.(STREAM);
    return new Promise((resolve, reject) => {
      const onAbort = (): void => finish(cancelled(true));
      const finish = (failure?: UpstreamFailure): void => {
        this.#pending.delete(id);
        exchange.signal.removeEventListener("abort", onAbort);
        if (failure) reject(failure);
        else resolve();
      };
      exchange.signal.addEventListener("abort", onAbort);
      this.#pending.set(id, { token: field(frame.message, "params", "_meta", "progressToken"), exchange, finish });
    });
  }

  async listen(exchange: Exchange): Promise<void> {
    this.#listener = exchange;
    exchange.onHead?.(STREAM);
    for (const frame of this.#backlog.splice(0)) exchange.onFrame(frame);
    await untilAborted(exchange.signal);
    if (this.#listener === exchange) this.#listener = null;
  }

  async close(): Promise<void> {
    this.#child.stdin?.end();
    if (await within(EXIT_MS, this.ended)) return;
    this.#child.kill("SIGTERM");
    if (!(await within(EXIT_MS, this.ended))) this.#kill.abort();
    await this.ended;
  }

  #read(line: Buffer | null): void {
    if (line === null) {
      // Nothing says which request it answered, and that one would wait for ever.
      this.#failAll(`The MCP server sent a message over the limit of ${MAX_UPSTREAM_BYTES / 2 ** 20} MiB.`);
      return;
    }
    const text = line.toString().trimEnd();
    const frame = parseFrame(text);
    if (frame?.message.jsonrpc !== "2.0") {
      if (text !== "") this.#log(`The MCP server printed a line that is not JSON-RPC: ${text.slice(0, 200)}`);
    } else if (frame.message.method !== undefined) this.#route(frame);
    else {
      const id = asId(frame.message.id);
      const pending = id === null ? undefined : this.#pending.get(id);
      pending?.exchange.onFrame(frame);
      pending?.finish();
      if (id === null) this.#route(frame);
    }
  }

  /** Stdio does not say which request a message belongs to, but an HTTP client needs it on some stream. */
  #route(frame: Frame): void {
    const { params } = frame.message;
    const token = field(params, "progressToken");
    const subscription = asId(field(params, "_meta", SUBSCRIPTION_KEY));
    const pending = [...this.#pending.values()];
    const owner =
      subscription === null
        ? pending.find((each) => token !== undefined && each.token === token)
        : this.#pending.get(subscription);
    const guess =
      this.#shared && (pending.length > 1 || token !== undefined || subscription !== null) ? undefined : pending.at(-1);
    const exchange = owner?.exchange ?? this.#listener ?? guess?.exchange;
    if (exchange) exchange.onFrame(frame);
    else if (!this.#shared) this.#backlog = [...this.#backlog.slice(1 - MAX_BACKLOG), frame];
  }

  #failAll(reason: string): void {
    const started = this.#child.pid !== undefined;
    for (const { finish } of this.#pending.values()) finish(new UpstreamFailure(reason, started));
  }
}
