import type { ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import type { Ticket } from "./capacity.js";

/** Anything smaller leaves for the kernel's buffer at once. */
const COUNTED_ABOVE = 64 * 1024;
const STALLED_AFTER_MS = 60_000;

export function json(value: unknown): Response {
  return jsonText(JSON.stringify(value));
}

/** A large reply stays in memory until the caller has read it, so it counts against the caller's share till then. */
export function countedJson(value: unknown, ticket: Ticket, outgoing: ServerResponse): Response {
  const text = JSON.stringify(value);
  if (text.length > COUNTED_ABOVE) {
    // A write has happened by now, so only a read can still be turned away.
    if (outgoing.req.method !== "POST" && outgoing.req.method !== "PUT") ticket.take("unread replies", 0);
    ticket.add("unread replies", text.length);
    ticket.extend(finished(outgoing.setTimeout(STALLED_AFTER_MS, () => outgoing.destroy())));
  }
  return jsonText(text);
}

function jsonText(text: string): Response {
  return new Response(text, { headers: { "content-type": "application/json", "cache-control": "no-store" } });
}
