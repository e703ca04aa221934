import { RungsError } from "../errors.js";
import type { RungsEvent, WatchOptions } from "../events.js";
import { errorOf } from "../problem.js";
import { pause, type Transport } from "./transport.js";
import { fieldsOf } from "./wire.js";

/** Follows the server's event stream. When it breaks, it goes on from the last event, so none is lost or repeated. */
export async function watchEvents(
  transport: Transport,
  closing: AbortSignal,
  { signal: given, ...query }: WatchOptions = {},
): Promise<AsyncIterable<RungsEvent>> {
  const signal = AbortSignal.any(given ? [given, closing] : [closing]);
  const request = { method: "GET", path: "/v1/events/stream", accept: "text/event-stream", signal } as const;
  let { after } = query;
  const subscribe = (): Promise<AsyncGenerator<string, void>> =>
    transport.lines({ ...request, query: fieldsOf({ ...query, after }) });

  async function* follow(first: AsyncGenerator<string, void>): AsyncGenerator<RungsEvent, void> {
    try {
      for (let lines = first; ; lines = await subscribe()) {
        for await (const { id, event, data } of messagesOf(lines)) {
          const error = event === "problem" && errorOf(JSON.parse(data ?? "null"));
          if (error && error.code !== "store_unavailable") throw error;
          if (id !== undefined) after = Number(id);
          if (event === undefined && data !== undefined) yield JSON.parse(data);
        }
        await pause(200, signal);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
  return follow(await subscribe());
}

/** Whole messages only: one that the connection cut short is dropped, and is sent again. */
async function* messagesOf(
  lines: AsyncGenerator<string, void>,
): AsyncGenerator<Record<string, string | undefined>, void> {
  let fields: Record<string, string> = {};
  try {
    for await (const line of lines) {
      const [, name, value = ""] = line.match(/^(id|event|data): (.*)$/s) ?? [];
      if (name) fields[name] = value;
      if (line !== "") continue;
      yield fields;
      fields = {};
    }
  } catch (error) {
    if (!(error instanceof RungsError && error.code === "unreachable")) throw error;
  }
}
