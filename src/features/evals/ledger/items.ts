import * as z from "zod";
import type { Erasure } from "../../../api/audit.js";
import type { Page } from "../../../api/common.js";
import type { EvalItem, EvalItemQuery } from "../../../api/evals.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput } from "../../../core/input.js";
import { blankContents, erasureOf } from "../../../core/integrity/blank.js";
import { boundedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { ITEM_LABELLED } from "../../../ladder/scores/events.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { requireCycle } from "./lookup.js";
import { ITEM_KEPT, ITEMS, type ItemRow, isAwaiting } from "./tables.js";

export const itemQuery = z.strictObject({
  eval: name.optional(),
  agent: name.optional(),
  eval_cycle: name.optional(),
  awaiting: z.literal("label").optional(),
  ...paging,
});

export async function listEvalItems({ store, identity }: Session, input: EvalItemQuery = {}): Promise<Page<EvalItem>> {
  authorize(identity, "read evidence");
  const { eval: name, agent, eval_cycle, awaiting, ...page } = parseInput(itemQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["eval = ?", name],
    ["agent = ?", agent],
    ["cycle = ?", eval_cycle],
    awaiting && ["awaiting IS NOT NULL"],
    visibleTo(identity),
  ];
  return store.read((view) => boundedPage(view, ITEMS, filters, page, itemView));
}

export async function itemView(view: View, row: ItemRow): Promise<EvalItem> {
  const content = await view.content(ITEM_KEPT, row.seq);
  const { label } = row;
  const awaiting = isAwaiting(row);
  return {
    id: row.item,
    eval: row.eval,
    agent: row.agent,
    eval_cycle: row.cycle,
    time: isoTime(row.time),
    name: content?.name ?? row.item,
    decision: row.decision,
    item: content?.item ?? null,
    awaiting,
    questions: content?.questions ?? [],
    why: awaiting ? null : row.why,
    scores: awaiting ? null : (content?.scores ?? []),
    label: label && {
      good: label.good,
      failed: [...label.failed],
      by: label.by,
      time: isoTime(label.time),
      reason: (await view.content(ITEM_LABELLED, label.seq))?.reason ?? null,
    },
  };
}

export async function eraseEvalItems({ store, identity }: Session, id: string): Promise<Erasure> {
  authorize(identity, "administer");
  return store.write(async (tx) => {
    const cycle = await requireCycle(tx, identity, id);
    const events = (await tx.rows.find(ITEMS, "cycle = ?", [cycle.id])).flatMap(({ contents }) => contents);
    return erasureOf(await blankContents(tx, events, identity.name), new Set());
  });
}
