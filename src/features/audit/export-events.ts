import * as z from "zod";
import type { ExportedEvent, ExportPage, ExportQuery } from "../../api/audit.js";
import { authorize } from "../../core/access/roles.js";
import { eventQuery } from "../../core/events/read.js";
import { parseInput } from "../../core/input.js";
import { hashText } from "../../core/integrity/signed-checkpoint.js";
import type { Session } from "../../core/session.js";
import { eventsAfter, eventsWithContent } from "../../store/log.js";
import { positionOf } from "./position.js";

const PAGE_EVENTS = 1000;

export const exportQuery = z.strictObject({ after: eventQuery.shape.after, content: z.boolean().optional() });

export const exportedEvent: z.ZodType<ExportedEvent> = z.strictObject({
  seq: z.int(),
  time: z.int(),
  type: z.string(),
  version: z.int(),
  stream: z.string().min(1).nullable(),
  facts: z.string(),
  digest: hashText.nullable(),
  hash: hashText,
  content: z.strictObject({ salt: z.string(), body: z.string() }).nullable(),
});

/** Events and their contents only. The ledger's secret and redacted values are in neither. */
export async function exportEvents({ store, identity }: Session, input: ExportQuery = {}): Promise<ExportPage> {
  authorize(identity, "verify the ledger", null);
  const { after = 0, content: withContent = true } = parseInput(exportQuery, input);
  return store.inspect(async (view) => {
    const page = withContent
      ? await eventsWithContent(view.connection, Number(after))
      : (await eventsAfter(view.connection, Number(after), PAGE_EVENTS)).map((event) => ({ event, content: null }));
    const items = page.map(({ event: { seq, time, type, version, stream, facts, digest, hash }, content }) => {
      return { seq, time, type, version, stream, facts, digest, hash, content };
    });
    const last = items.at(-1)?.seq ?? Infinity;
    return { items, next: last < view.head.seq ? String(last) : null, position: await positionOf(view) };
  });
}
