import type { IncomingMessage } from "node:http";
import { type Frame, MAX_UPSTREAM_BYTES, parseFrame } from "./frames.js";
import { lineSplitter } from "./lines.js";

export const EVENTS = "text/event-stream";

/** Where a stream of events got to, and how long its server wants a client to wait before it comes back. */
export interface StreamPlace {
  lastEventId?: string;
  retryMs: number;
}

/** Null once the body passes `limit` bytes. The rest is then read and dropped. */
export function readBody(body: IncomingMessage, limit: number): Promise<Buffer | null> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] = [];
    let size = 0;
    body.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else {
        chunks = [];
        resolve(null);
      }
    });
    body.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** Reads server-sent events until the stream ends or breaks. Throws only for an event that is too large. */
export function readEvents(body: IncomingMessage, place: StreamPlace, onFrame: (frame: Frame) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let data = "";
    let event = "";
    let id: string | undefined;
    const onLine = (bytes: Buffer | null): void => {
      if (bytes === null || data.length + event.length + bytes.length > MAX_UPSTREAM_BYTES) {
        reject(new Error(`an event is over the limit of ${MAX_UPSTREAM_BYTES / 2 ** 20} MiB`));
        body.destroy();
        return;
      }
      const line = bytes.toString().replace(/^\ufeff|\r$/g, "");
      const [, name, value = ""] = /^(data|id|retry): ?(.*)$/s.exec(line) ?? [];
      if (name === "data") data += `${value}\n`;
      else if (name !== undefined) event += `${name}: ${value.replaceAll("\r", "")}\n`;
      if (name === "id") id = value;
      if (name === "retry" && /^\d+$/.test(value)) place.retryMs = Number(value);
      if (line !== "") return;
      place.lastEventId = id ?? place.lastEventId;
      const frame = parseFrame(data.trim());
      if (frame || event !== "") onFrame({ text: "", message: {}, ...frame, event });
      data = event = "";
    };
    body
      .on("data", lineSplitter(MAX_UPSTREAM_BYTES, onLine))
      .on("error", () => {})
      .on("close", resolve);
  });
}
