import { CYCLE_ENDED } from "../../../ladder/events.js";
import { ITEM_LABELLED } from "../../../ladder/scores/events.js";
import { fold, reaction, type StoreModule } from "../../../store/module.js";
import type { Rows } from "../../../store/rows.js";
import { eraseWithCalls, erasureFold } from "../erasure.js";
import { queueIfScheduled } from "./due.js";
import { DUE, EVALS_MIGRATIONS, ITEM_KEPT, ITEMS, type ItemRow } from "./tables.js";

async function putWithContent(rows: Rows, row: ItemRow, seq: number): Promise<void> {
  rows.put(ITEMS, { ...row, contents: [...row.contents, seq] });
  await eraseWithCalls(rows, row.decision ? [row.decision] : [], seq);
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
    erasureFold(ITEMS),
  ],
  reactions: [reaction(CYCLE_ENDED, (tx, { facts }) => queueIfScheduled(tx, facts, facts.label))],
};
