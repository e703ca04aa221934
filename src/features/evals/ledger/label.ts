import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import type { EvalItem, LabelInput } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { judgeCalls } from "../../../core/decisions/judging.js";
import { DECISIONS, type DecisionRow } from "../../../core/decisions/tables.js";
import { name, parseInput, prose, withReason } from "../../../core/input.js";
import { requireVisible } from "../../../core/records.js";
import { flagOn } from "../../../core/reviewers/flags.js";
import type { Session } from "../../../core/session.js";
import { ITEM_LABELLED } from "../../../ladder/scores/events.js";
import { someOf } from "../../../policy/wording.js";
import type { Transaction } from "../../../store/transaction.js";
import { itemView } from "./items.js";
import { reviewLevels } from "./levels.js";
import { definitionFor } from "./lookup.js";
import { evalAsJudge } from "./outcomes.js";
import { ITEM_KEPT, ITEMS, type ItemRow, isAwaiting } from "./tables.js";

export const labelInput = z
  .strictObject({ good: z.boolean(), failed: z.array(name).max(100).optional(), reason: prose.optional() })
  .refine(
    ({ good, failed = [] }) => !good || failed.length === 0,
    "An item that fails a check or a dial cannot be good",
  );

export async function labelEvalItem({ store, identity }: Session, id: string, input: LabelInput): Promise<EvalItem> {
  authorize(identity, "label items");
  const { good, failed = [], reason } = parseInput(labelInput, input);
  const by = identity.name;
  return store.write(async (tx) => {
    const row = await requireVisible(tx, identity, ITEMS, "item", id);
    await requireLabellable(tx, row, failed);
    // Bad items that are waved through would hide a judge's false passes.
    if (good && (await flagOn(tx.rows, by)))
      throw new RungsError(
        "conflict",
        `${by} is flagged, and may give only bad labels until another admin has audited them.`,
      );
    const { item, agent, action, cycle, decision } = row;
    // Disputed items are the hard ones, and would bend the figures.
    const verdicts = (row.why === "sample" ? row.verdicts : []).map(({ name, ...verdict }) => ({
      ...verdict,
      person: !failed.includes(name),
    }));
    await tx.record(
      ITEM_LABELLED,
      { item, agent, action, cycle, by, good, failed: [...new Set(failed)], verdicts },
      withReason(reason),
    );
    const definition = await definitionFor(tx, row);
    if (definition) await reviewLevels(tx, definition);
    if (decision && isNews(await tx.rows.require(DECISIONS, decision), row, good))
      await judgeCalls(tx, [{ id: decision, source: "person", good, by, reason }]);
    return itemView(tx, await tx.rows.require(ITEMS, item));
  });
}

/** A labeller sees only a part of the call, so a label replaces no complaint but the eval's own. */
function isNews({ judgments }: DecisionRow, item: ItemRow, good: boolean): boolean {
  if (judgments.person) return judgments.person.good && !good;
  return !good || Object.values(judgments).every((each) => each.good || each.by === evalAsJudge(item));
}

async function requireLabellable(tx: Transaction, row: ItemRow, failed: readonly string[]): Promise<void> {
  if (!isAwaiting(row)) {
    const cause = row.label
      ? `was labelled by ${row.label.by}`
      : row.erased
        ? "has been erased"
        : "was not drawn to be labelled";
    throw new RungsError("conflict", `The item ${row.item} ${cause}.`);
  }
  const names = ((await tx.content(ITEM_KEPT, row.seq))?.questions ?? []).map((question) => question.name);
  const unknown = failed.find((each) => !names.includes(each));
  if (unknown !== undefined)
    throw new RungsError("invalid_input", `failed: ${unknown} is no check or dial. There are ${someOf(names)}.`);
}
