import { DECISIONS } from "../../../core/decisions/tables.js";
import { CYCLE_ENDED } from "../../../ladder/events.js";
import { ITEM_LABELLED } from "../../../ladder/scores/events.js";
import { CONTENT_ERASED } from "../../../ledger/events.js";
import { fold, reaction, type StoreModule } from "../../../store/module.js";
import type { Rows } from "../../../store/rows.js";
import { queueIfScheduled } from "./due.js";
import { DUE, EVALS_MIGRATIONS, ITEM_KEPT, ITEMS, type ItemRow } from "./tables.js";

/** An item that is a call quotes it, so erasing the call must reach the item too. */
async function putWithContent(rows: Rows, row: ItemRow, seq: number): Promise<void> {
  rows.put(ITEMS, { ...row, contents: [...row.contents, seq] });
  if (row.decision)
    await rows.update(DECISIONS, row.decision, (call) => ({ ...call, contents: [...call.contents, seq] }));
}

export const onlineEvalsModule: StoreModule = {
  migrations: EVALS_MIGRATIONS,
  projections: [ITEMS],
  own: [DUE],
  folds: [
    fold(ITEM_KEPT, async (rows, { seq, time, facts }) => {
      const contents = (await rows.get(ITEMS, facts.item))?.contents ?? [];
      await putWithContent(rows, { ...facts, seq, time, erased: false, label: null, contents }, seq);
    }),
    fold(ITEM_LABELLED, async (rows, { seq, time, facts: { item, good, failed, by } }) =>
      putWithContent(rows, { ...(await rows.require(ITEMS, item)), label: { good, failed, by, time, seq } }, seq),
    ),
    fold(CONTENT_ERASED, async (rows, { facts: { events } }) => {
      const erased = new Set(events);
      for (const row of await rows.find(ITEMS, "seq >= ? AND seq <= ?", [events[0] ?? 0, events.at(-1) ?? 0]))
        if (erased.has(row.seq)) rows.put(ITEMS, { ...row, erased: true });
    }),
  ],
  reactions: [reaction(CYCLE_ENDED, (tx, { facts }) => queueIfScheduled(tx, facts, facts.label))],
};
