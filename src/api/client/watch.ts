import { RungsError } from "../errors.js";
import type { RungsEvent, WatchOptions } from "../events.js";
import { pause } from "../pause.js";
import { errorOf } from "../problem.js";
import type { Sender } from "./transport.js";
import { fieldsOf } from "./wire.js";

type Messages = AsyncGenerator<Record<string, string | undefined>, void>;

/** Follows the server's event stream. When it breaks, it goes on from the last event, so none is lost or repeated. */
export async function watchEvents(
  transport: Sender,
  closing: AbortSignal,
  { signal: given, ...query }: WatchOptions = {},
): Promise<AsyncIterable<RungsEvent>> {
  const signal = AbortSignal.any(given ? [given, closing] : [closing]);
  const request = { method: "GET", path: "/v1/events/stream", accept: "text/event-stream", signal } as const;
  let { after } = query;
  const subscribe = async (): Promise<Messages> =>
    messagesOf(await transport.lines({ ...request, query: fieldsOf({ ...query, after }) }));

  async function* follow(first: Messages): AsyncGenerator<RungsEvent, void> {
    try {
      for (let messages = first; ; messages = await subscribe()) {
        for await (const { id, event, data } of messages) {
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
  const messages = await subscribe();
  // A stream from now on first says where now is. That is read at once, since a break loses whatever is unread.
  after ??= await startOf(messages);
  return follow(messages);
}

async function startOf(messages: Messages): Promise<number> {
  const { id } = (await messages.next()).value ?? {};
  if (id !== undefined) return Number(id);
  throw new RungsError("unreachable", "The event stream broke as it began.");
}

/** Whole messages only: one that the connection cut short is dropped, and is sent again. */
async function* messagesOf(lines: AsyncGenerator<string, void>): Messages {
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
