import * as z from "zod";
import type { Identity, Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { EventQuery, RungsEvent, WatchOptions } from "../../api/events.js";
import type { SealedEvent } from "../../ledger/chain.js";
import { unseal } from "../../store/log.js";
import { DEFAULT_PAGE_SIZE } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, maySee } from "../access/roles.js";
import { SHOWN_AS } from "../canaries/events.js";
import { isoTime, name, paging, parseInput } from "../input.js";
import type { Subscription } from "../route.js";
import type { Session } from "../session.js";

const STREAM_PAGE = 500;
/** Even in silence a stream reads this often, which keeps it open through proxies and ends it if its token expires. */
const HEARTBEAT_MS = 15_000;

const NOT_A_SEQ = "must be an event's seq";
const seq = z.int().nonnegative();
export const eventQuery = z.strictObject({
  agent: name.optional(),
  after: z.union([seq, z.string().regex(/^\d{1,15}$/, NOT_A_SEQ)], NOT_A_SEQ).optional(),
  limit: paging.limit,
});
export const watchQuery = z.strictObject({ agent: name.optional(), after: seq.optional() });

/** Oldest first. */
export async function listEvents({ store, identity }: Session, input: EventQuery = {}): Promise<Page<RungsEvent>> {
  const { agent, after = 0, limit = DEFAULT_PAGE_SIZE } = parseInput(eventQuery, input);
  authorize(identity, "read evidence", agent);
  const { items, id, more } = await store.read((view) => readPage(view, identity, agent, Number(after), limit));
  return { items, next: more ? String(id) : null };
}

/** Reads only as fast as it is consumed, so a slow reader holds nothing in memory and misses nothing. */
export async function subscribe(
  { store, identity, head }: Session,
  { signal, ...input }: WatchOptions = {},
): Promise<Subscription<RungsEvent>> {
  const { agent, after } = parseInput(watchQuery, input);
  authorize(identity, "read evidence", agent);
  const now = await store.read(async (view) => view.head.seq);
  if (after !== undefined && after > now) {
    const why = "It may have been restored, or be another ledger. Start again without `after`.";
    throw new RungsError("conflict", `This ledger ends at event ${now}, before event ${after}. ${why}`);
  }
  const leave = head.places.take(identity.name);
  // A stream that is never read runs no `finally`.
  signal?.addEventListener("abort", leave, { once: true });

  async function* pages(): AsyncGenerator<{ items: RungsEvent[]; id: number }, void> {
    try {
      // Before any event, so that a reader who named no place to start has one to resume from.
      yield { items: [], id: after ?? now };
      for (let last = after ?? now; !head.dismissed && !signal?.aborted; ) {
        const { items, id, more } = await store.read((view) => readPage(view, identity, agent, last, STREAM_PAGE));
        last = id;
        yield { items, id };
        if (!more) await head.grownPast(last, HEARTBEAT_MS, signal);
      }
    } finally {
      signal?.removeEventListener("abort", leave);
      leave();
    }
  }
  return pages();
}

export async function watchEvents(session: Session, options?: WatchOptions): Promise<AsyncIterable<RungsEvent>> {
  const pages = await subscribe(session, options);
  async function* events(): AsyncGenerator<RungsEvent, void> {
    for await (const { items } of pages) yield* items;
  }
  return events();
}

async function readPage(
  view: View,
  identity: Identity,
  only: string | undefined,
  after: number,
  limit: number,
): Promise<{ items: RungsEvent[]; id: number; more: boolean }> {
  // A policy's facts can run to megabytes, and say nothing that is shown here.
  const events = await view.connection.query<SealedEvent>(
    `SELECT seq, time, type, CASE WHEN type = 'policy.applied' THEN '{}' ELSE facts END AS facts
     FROM events WHERE seq > ? ORDER BY seq LIMIT ?`,
    [after, limit],
  );
  const items = events
    .map(eventView)
    .filter(({ agent }) => agent === null || ((only ?? agent) === agent && maySee(identity, agent)));
  const id = events.at(-1)?.seq ?? after;
  return { items, id, more: events.length > 0 && id < view.head.seq };
}

function eventView(sealed: SealedEvent): RungsEvent {
  const { seq, facts, ...recorded } = unseal<Record<string, unknown>>(sealed);
  const disguise = SHOWN_AS.get(recorded.type);
  const [type, time] = disguise ? [disguise, Number(facts.at ?? recorded.time)] : [recorded.type, recorded.time];
  const text = (value: unknown): string | null => (typeof value === "string" ? value : null);
  return {
    seq,
    time: isoTime(time),
    type,
    agent: text(facts.agent),
    action: text(facts.action),
    version: text(facts.version),
    run: text(facts.run),
    decision: text(type.startsWith("decision.") ? facts.id : facts.decision),
    receipt: text(facts.receipt),
    ...(type.startsWith("plan.") && { plan: String(facts.plan) }),
  };
}
