import type { ServerResponse } from "node:http";
import { mediaTypeOf } from "../../server/input.js";
import {
  type Frame,
  field,
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  MAX_UPSTREAM_BYTES,
  METHOD_NOT_FOUND,
  MISSING_CAPABILITY,
  requestId,
  statelessVersion,
  UNSUPPORTED_VERSION,
} from "./frames.js";
import { EVENTS } from "./http-body.js";
import type { Head } from "./upstream.js";

const BAD_REQUEST_CODES: unknown[] = [HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION];

/** The HTTP response to one message: JSON if the answer comes alone, and otherwise a stream of events. */
export class HttpReply {
  readonly #response: ServerResponse;
  readonly #request: Frame | null;
  readonly #gone = new AbortController();
  #head: Head | null = null;

  /** `request` is null for a GET. */
  constructor(response: ServerResponse, request: Frame | null) {
    this.#response = response;
    this.#request = request;
    response.on("close", () => response.writableEnded || this.#gone.abort());
  }

  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  readonly onHead = (head: Head): void => {
    // The client's credentials never reach the upstream, so it must not be sent to fetch others.
    this.#head = head.status === 401 ? { ...head, status: 502 } : head;
    if (head.status === 200 && mediaTypeOf(head) === EVENTS) this.#stream();
  };

  readonly onFrame = (frame: Frame): void => {
    const response = this.#response;
    if (response.writableEnded || response.destroyed) return;
    if (!response.headersSent && frame.text !== "" && frame.message.method === undefined) {
      response.writeHead(this.#statusOf(frame), { ...this.#head?.headers, "content-type": "application/json" });
      response.end(frame.text);
    } else if (response.writableLength > MAX_UPSTREAM_BYTES) response.destroy();
    else {
      this.#stream();
      response.write(`${frame.text === "" ? "" : "event: message\n"}${frame.event ?? ""}data: ${frame.text}\n\n`);
    }
  };

  end(): void {
    // A request that was cancelled has no response, which only a stream can express.
    if (this.#request && requestId(this.#request) !== null) this.#stream();
    if (!this.#response.headersSent) this.#response.writeHead(this.#head?.status ?? 202, this.#head?.headers);
    this.#response.end();
  }

  #stream(): void {
    if (this.#response.headersSent) return;
    this.#response.writeHead(200, { "content-type": EVENTS, "cache-control": "no-cache", "x-accel-buffering": "no" });
    this.#response.flushHeaders();
  }

  #statusOf({ message: { error } }: Frame): number {
    if (error === undefined) return 200;
    if (this.#head && this.#head.status >= 400) return this.#head.status;
    const code = field(error, "code");
    if (this.#request === null || requestId(this.#request) === null) return code === INTERNAL_ERROR ? 502 : 400;
    if (this.#head) return 200;
    if (BAD_REQUEST_CODES.includes(code)) return 400;
    return code === METHOD_NOT_FOUND && statelessVersion(this.#request) !== undefined ? 404 : 200;
  }
}
