import * as z from "zod";
import type { Identity, Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Receipt, ReceiptQuery } from "../../api/standings.js";
import { isPromotion, RUNG_CHANGED } from "../../ladder/events.js";
import { describeReceipt } from "../../ladder/wording.js";
import { type Filter, findPage } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, maySee, visibleTo } from "../access/roles.js";
import { isoTime, name, paging, parseInput } from "../input.js";
import type { Session } from "../session.js";
import { RECEIPTS, type ReceiptRow, refOf } from "./tables.js";

export const receiptQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  version: name.optional(),
  order: z.enum(["oldest", "newest"]).optional(),
  ...paging,
});

export async function requireReceipt(view: View, identity: Identity, id: string): Promise<ReceiptRow> {
  const row = await view.rows.get(RECEIPTS, parseInput(name, id, "id"));
  if (row && maySee(identity, row.agent)) return row;
  throw new RungsError("not_found", `There is no receipt ${id}.`);
}

export async function getReceipt({ store, identity }: Session, id: string): Promise<Receipt> {
  authorize(identity, "read evidence");
  return store.read(async (view) => receiptView(view, await requireReceipt(view, identity, id)));
}

export async function listReceipts({ store, identity }: Session, input: ReceiptQuery = {}): Promise<Page<Receipt>> {
  const { agent, action, version, order, ...page } = parseInput(receiptQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["agent = ?", agent],
    ["action = ?", action],
    ["version = ?", version],
    visibleTo(identity),
  ];
  return store.read(async (view) => {
    const found = await findPage(view.rows, RECEIPTS, filters, { ...page, descending: order === "newest" });
    const items: Receipt[] = [];
    for (const row of found.items) items.push(await receiptView(view, row));
    return { items, next: found.next };
  });
}

export async function receiptView(view: View, row: ReceiptRow): Promise<Receipt> {
  const { from, to, basis, cause, by, policy_version, contradicted } = row;
  const receipt = {
    id: row.receipt,
    time: isoTime(row.time),
    event: row.seq,
    hash: (await view.event(row.seq)).hash,
    ...refOf(row),
    from,
    to,
    basis,
    cause,
    by,
    signed_by: by !== null && isPromotion(row) ? [...(row.cosigners ?? []), by] : [],
    reason: (await view.content(RUNG_CHANGED, row.seq))?.reason ?? null,
    policy_version,
    ...structuredClone({ bar: row.bar, evidence: row.evidence }),
    bar_frozen_at: isoTime(row.bar_frozen_at),
    contradicted: contradicted && { time: isoTime(contradicted.time), decision: contradicted.decision },
  };
  return { ...receipt, summary: describeReceipt(receipt) };
}
