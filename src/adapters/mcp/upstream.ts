import { answers, type Frame, requestId } from "./frames.js";

export type HeaderMap = Record<string, string>;

/** The server behind the proxy: a command line, or the URL of a streamable HTTP endpoint. */
export type Target = { command: string[] } | { url: string; headers?: HeaderMap };

/** Tells the operator something. It never reaches stdout. */
export type Log = (text: string) => void;

export interface Head {
  status: number;
  headers: HeaderMap;
}

/** The client's side of one message. */
export interface Exchange {
  /** What an HTTP client sent with it. */
  headers?: HeaderMap;
  /** The `Mcp-Param-*` headers of a tool call. */
  mirrored?: HeaderMap;
  /** Cancels it. */
  signal: AbortSignal;
  onHead?(head: Head): void;
  onFrame(frame: Frame): void;
}

export interface Upstream {
  /** Resolves once a request's response has gone to `onFrame`, or any other message is sent. Throws `UpstreamFailure`. */
  send(frame: Frame, exchange: Exchange): Promise<void>;
  /** Passes on the messages that belong to no request, until the signal or the end of the stream. */
  listen(exchange: Exchange): Promise<void>;
  /** Resolves with the reason once it can serve no more. */
  ended: Promise<string>;
  close(): Promise<void>;
}

export class UpstreamFailure extends Error {
  constructor(
    message: string,
    /** Whether the server may have acted on the message. */
    readonly reached: boolean,
    /** The JSON-RPC error with which it turned the message away, if it gave one. */
    readonly refusal: Frame | null = null,
  ) {
    super(message);
  }
}

export function cancelled(reached: boolean): UpstreamFailure {
  return new UpstreamFailure("The request was cut off before the MCP server answered.", reached);
}

/** Sends a request and returns its response. Whatever comes before that goes to `onFrame`. */
export async function ask(upstream: Upstream, request: Frame, exchange: Exchange): Promise<Frame> {
  const id = requestId(request);
  let response: Frame | undefined;
  await upstream.send(request, {
    ...exchange,
    onFrame(frame) {
      if (answers(frame, id)) response ??= frame;
      else exchange.onFrame(frame);
    },
  });
  if (response) return response;
  throw new UpstreamFailure("The MCP server gave no answer.", true);
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve())));
}

/** Whether `work` ended within the time. */
export async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([work.then(() => true), late]).finally(() => clearTimeout(timer));
}
