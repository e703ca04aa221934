import { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProgressOptions } from "../api/administration.js";
import type { ProblemDetails } from "../api/problem.js";
import type { Subscription } from "../core/route.js";

const PROGRESS_EVERY_MS = 200;

type Explain = (error: unknown) => ProblemDetails;

function streamed(texts: AsyncGenerator<string, void>, type: string): Response {
  // The last header keeps nginx from holding lines back.
  const headers = { "content-type": type, "cache-control": "no-store", "x-accel-buffering": "no" };
  return new Response(ReadableStream.from(texts).pipeThrough(new TextEncoderStream()), { headers });
}

/** Server-sent events. A message with only an id moves the reader past events that it may not see. */
export function eventStream(pages: Subscription<{ seq: number }>, explain: Explain): Response {
  async function* messages(): AsyncGenerator<string, void> {
    try {
      for await (const { items, id } of pages) {
        const events = items.map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`);
        yield events.join("") + (items.at(-1)?.seq === id ? "" : `id: ${id}\n\n`);
      }
    } catch (error) {
      yield `event: problem\ndata: ${JSON.stringify(explain(error))}\n\n`;
    }
  }
  return streamed(messages(), "text/event-stream");
}

/** JSON Lines: `{done, total}` while the work goes on, and then `{result}` or `{problem}`. */
export function progressStream(
  work: (options: ProgressOptions) => Promise<unknown>,
  explain: Explain,
): { response: Response; ended: Promise<void> } {
  let progress = { done: 0, total: 0 };
  const onProgress = (done: number, total: number): void => {
    progress = { done, total };
  };
  const ending = work({ onProgress }).then(
    (result) => ({ result }),
    (error: unknown) => ({ problem: explain(error) }),
  );
  async function* lines(): AsyncGenerator<string, void> {
    for (let last: object | null = null; last === null; ) {
      last = await Promise.race([ending, sleep(PROGRESS_EVERY_MS, null)]);
      yield `${JSON.stringify(progress)}\n${last ? `${JSON.stringify(last)}\n` : ""}`;
    }
  }
  return { response: streamed(lines(), "application/x-ndjson"), ended: ending.then(() => undefined) };
}
