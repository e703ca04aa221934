import { DECISION_FINISHED, DECISION_MADE, DECISION_REFUSED, DECISION_REVIEWED } from "../../gate/events.js";
import { changed } from "../../ledger/changed.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { BLOCKED, DECISIONS, type DecisionRow, isWaiting, KEYS, REPEATS, type RepeatRow, scopedKey } from "./tables.js";

async function updateRepeat(rows: Rows, key: string, change: (row: RepeatRow) => Partial<RepeatRow>): Promise<void> {
  const row = (await rows.get(REPEATS, key)) ?? { key, latest: null, rejected: null, edited: null };
  rows.put(REPEATS, changed(row, change(row)));
}

/** A version at shadow must not hide another's open call from that call's retry. */
async function isOpenForAnother(rows: Rows, key: string, version: string): Promise<boolean> {
  const latest = (await rows.get(REPEATS, key))?.latest;
  const other = latest ? await rows.require(DECISIONS, latest) : null;
  return other !== null && other.version !== version && (isWaiting(other) || other.state === "released");
}

/** After an edit, a decision answers to the original arguments and to the edited ones. */
export function fingerprintsOf({ fingerprint, review }: DecisionRow): string[] {
  return review?.fingerprint ? [fingerprint, review.fingerprint] : [fingerprint];
}

/** The indexes by which a call that is asked for again finds what became of it. */
export const REPEAT_FOLDS: Fold[] = [
  fold(DECISION_MADE, async (rows, { facts }) => {
    // A call that was never asked for must not take the place of one that is waiting.
    if (facts.span) return;
    if (facts.key !== null) rows.put(KEYS, { key: await scopedKey(rows, facts, facts.key), id: facts.id });
    const isWriteInRun = facts.verdict !== "deny" && facts.run !== null && facts.effect !== "read";
    if (facts.verdict === "hold" || isWriteInRun) {
      const key = await scopedKey(rows, facts, facts.fingerprint, facts.context_fingerprint);
      if (facts.verdict === "shadow" && (await isOpenForAnother(rows, key, facts.version))) return;
      await updateRepeat(rows, key, () => ({ latest: facts.id }));
    }
  }),

  fold(DECISION_REVIEWED, async (rows, { facts }) => {
    const { fingerprint, context_fingerprint } = await rows.require(DECISIONS, facts.id);
    const original = await scopedKey(rows, facts, fingerprint, context_fingerprint);
    if (facts.answer === "reject") await updateRepeat(rows, original, () => ({ rejected: facts.id }));
    if (facts.fingerprint === null) return;
    await updateRepeat(rows, original, () => ({ edited: facts.id }));
    // Another call may be waiting with these very arguments, and its caller has no other way to reach it.
    const edited = await scopedKey(rows, facts, facts.fingerprint, context_fingerprint);
    const other = (await rows.get(REPEATS, edited))?.latest;
    if (other && isWaiting(await rows.require(DECISIONS, other))) return;
    await updateRepeat(rows, edited, () => ({ latest: facts.id }));
  }),

  // A caller without a key hears once that time ran out. The same call after that is a new question.
  fold(DECISION_REFUSED, async (rows, { facts }) => {
    const decision = await rows.require(DECISIONS, facts.id);
    if (decision.state === "rejected") return;
    for (const fingerprint of fingerprintsOf(decision)) {
      await updateRepeat(
        rows,
        await scopedKey(rows, facts, fingerprint, decision.context_fingerprint),
        ({ latest }) => ({
          latest: latest === facts.id ? null : latest,
        }),
      );
    }
  }),

  fold(DECISION_FINISHED, async (rows, { facts }) => {
    const decision = await rows.require(DECISIONS, facts.id);
    if (decision.repeatable) return;
    for (const fingerprint of fingerprintsOf(decision)) {
      const key = joinKey(facts.agent, fingerprint);
      const before = await rows.get(BLOCKED, key);
      const ids = [
        ...(before?.ids.filter((id) => id !== facts.id) ?? []),
        ...(facts.status === "unknown" ? [facts.id] : []),
      ];
      if (ids.length > 0) rows.put(BLOCKED, { key, ids });
      else if (before) rows.delete(BLOCKED, key);
    }
  }),
];
