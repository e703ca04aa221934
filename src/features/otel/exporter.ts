import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Decision } from "../../api/decisions.js";
import { pause } from "../../api/pause.js";
import { DECISION_SPAN, SCOPE, spanAttributes } from "../../api/telemetry.js";
import type { Log } from "../../core/route.js";
import { retryAfterMs } from "../../formats/retry-after.js";
import type { ExportSettings } from "./export-settings.js";

const MAX_QUEUED = 8192;
const BATCH = 512;
const PAUSE_MS = 1000;
const TRIES = 3;
const RETRYABLE = [429, 502, 503, 504];
const SHUTDOWN_MS = 3000;
const WARN_EVERY_MS = 60_000;
const SPAN_KIND_SERVER = 2;

/** The request that asked for a verdict. */
export interface Asked {
  took_ms: number;
  traceparent: unknown;
  tracestate: unknown;
}

interface Queued {
  took_ms: number;
  ended_at: number;
  traceparent: string;
  tracestate: string | undefined;
  attributes: Record<string, string>;
}

/** Sends a span for each verdict, in the background. When the collector cannot keep up, spans are dropped. */
export class SpanExporter {
  readonly #settings: ExportSettings;
  readonly #log: Log;
  readonly #closing = new AbortController();
  readonly #cutOff = new AbortController();
  readonly #running: Promise<void>;
  readonly #queue: Queued[] = [];
  #dropped = 0;
  #warnAfter = 0;

  constructor(settings: ExportSettings, log: Log) {
    this.#settings = settings;
    this.#log = log;
    this.#running = this.#run();
  }

  add(decision: Decision, { took_ms, traceparent, tracestate }: Asked): void {
    if (this.#queue.length >= MAX_QUEUED) {
      this.#dropped++;
      return;
    }
    this.#queue.push({
      took_ms,
      ended_at: Date.now(),
      traceparent: shortText(traceparent) ?? "",
      tracestate: shortText(tracestate),
      attributes: spanAttributes(decision),
    });
  }

  /** Sends what is left, for a few seconds at most. */
  async close(): Promise<void> {
    this.#closing.abort();
    const timer = setTimeout(() => this.#cutOff.abort(), SHUTDOWN_MS);
    await this.#running;
    clearTimeout(timer);
  }

  async #run(): Promise<void> {
    do {
      if (this.#queue.length < BATCH) await pause(PAUSE_MS, this.#closing.signal);
      const spans = this.#queue.splice(0, BATCH).flatMap((queued) => spanOf(queued) ?? []);
      const failure = spans.length > 0 ? await this.#send(spans) : null;
      if (failure !== null) this.#dropped += spans.length;
      if (this.#dropped > 0 && performance.now() >= this.#warnAfter) {
        this.#log.warn({ spans: this.#dropped, cause: failure ?? "the queue is full" }, "spans were not exported");
        [this.#dropped, this.#warnAfter] = [0, performance.now() + WARN_EVERY_MS];
      }
    } while (!this.#closing.signal.aborted || (this.#queue.length > 0 && !this.#cutOff.signal.aborted));
  }

  /** Returns why it failed, if it did. */
  async #send(spans: object[]): Promise<string | null> {
    const { resource, gzip: compressed } = this.#settings;
    const scopeSpans = [{ scope: { name: SCOPE }, spans }];
    const text = JSON.stringify({ resourceSpans: [{ resource: { attributes: pairsOf(resource) }, scopeSpans }] });
    const body = compressed ? await promisify(gzip)(text) : text;
    for (let tried = 1; ; tried++) {
      const response = await this.#post(body).catch(() => null);
      if (response?.ok) return null;
      if (tried === TRIES || (response && !RETRYABLE.includes(response.status)))
        return response ? `status ${response.status}` : "no answer";
      const asked_ms = response && retryAfterMs(response.headers);
      await pause(
        asked_ms === null ? PAUSE_MS * tried * (0.5 + Math.random()) : Math.min(asked_ms, 30_000),
        this.#closing.signal,
      );
    }
  }

  async #post(body: string | Buffer<ArrayBuffer>): Promise<Response> {
    const { url, timeout_ms, gzip: compressed } = this.#settings;
    const headers = new Headers(this.#settings.headers);
    headers.set("content-type", "application/json");
    if (compressed) headers.set("content-encoding", "gzip");
    this.#cutOff.signal.throwIfAborted();
    const request = new AbortController();
    const giveUp = (): void => request.abort();
    const timer = setTimeout(giveUp, timeout_ms);
    this.#cutOff.signal.addEventListener("abort", giveUp);
    try {
      // A redirect would carry the headers' secrets elsewhere.
      const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: request.signal });
      await response.body?.cancel();
      return response;
    } finally {
      clearTimeout(timer);
      this.#cutOff.signal.removeEventListener("abort", giveUp);
    }
  }
}

function shortText(header: unknown): string | undefined {
  return typeof header === "string" && header.length <= 512 ? header : undefined;
}

/** W3C Trace Context. A later version may add fields, and an id of zeros is none. */
const TRACEPARENT = /^(?!ff|00-.{52}.)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/** Null if the caller's trace is not sampled. */
function spanOf({ traceparent, tracestate, took_ms, ended_at, attributes }: Queued): object | null {
  const [, traceId, parentSpanId, flags = "01"] = TRACEPARENT.exec(traceparent) ?? [];
  if (Number.parseInt(flags, 16) % 2 === 0) return null;
  const nanoseconds = (ms: number): string => `${Math.round(ms * 1000)}000`;
  const ids = randomBytes(24).toString("hex");
  return {
    traceId: traceId ?? ids.slice(16),
    spanId: ids.slice(0, 16),
    parentSpanId,
    traceState: traceId && tracestate,
    name: DECISION_SPAN,
    kind: SPAN_KIND_SERVER,
    startTimeUnixNano: nanoseconds(ended_at - took_ms),
    endTimeUnixNano: nanoseconds(ended_at),
    attributes: pairsOf(attributes),
  };
}

function pairsOf(attributes: Record<string, string>): object[] {
  return Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
}
