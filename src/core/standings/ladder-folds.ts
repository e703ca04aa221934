import {
  ATTEMPT_NUMBERED,
  ATTEMPT_STARTED,
  DEFAULT_VERSION,
  PROMOTION_SIGNED,
  RECEIPT_CONTRADICTED,
  RUNG_CHANGED,
  STANDING_NAMED,
} from "../../ladder/events.js";
import { withSignature } from "../../ladder/signatures.js";
import { changeRung, openLadder, refreeze, restartAttempt, withNumber } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import { CAP_DEFERRED, CYCLE_CLOSED, PROMOTION_READY, VERSION_ADDED, VERSION_RETIRED } from "./events.js";
import { CLOSED_CYCLES, RECEIPTS, refOf, STANDINGS, type StandingRow, standingKey, VERSIONS } from "./tables.js";

const REFROZEN_KEPT = 20;
const NO_TALLY = { total: 0, good: 0, bad: 0 };

function attemptEnded({ signatures: _, announced: __, ...standing }: StandingRow, cause: string): StandingRow {
  return cause === "critical" ? { ...standing, owes_cap: undefined } : standing;
}

/** Rungs, attempts, receipts and versions. */
export const LADDER_FOLDS: Fold[] = [
  fold(RUNG_CHANGED, async (rows, event) => {
    const { terms, ...change } = event.facts;
    const before = await rows.get(STANDINGS, standingKey(change));
    const opened = (): StandingRow => ({
      ...refOf(change),
      ...openLadder(event.facts, event),
      first: change.cause === "start",
      changed: false,
      used_at: event.time,
      lifetime: { calls: NO_TALLY, runs: NO_TALLY, denied: 0 },
      contradicted: [],
    });
    rows.put(
      STANDINGS,
      before ? { ...changeRung(attemptEnded(before, change.cause), event.facts, event), changed: true } : opened(),
    );
    const earned = before && change.cause === "evidence";
    rows.put(RECEIPTS, {
      ...change,
      seq: event.seq,
      time: event.time,
      bar: before?.stint.bar ?? terms.bar,
      bar_frozen_at: (earned ? before.attempt.since : before?.stint.since) ?? event.time,
      earned_in: earned ? { stint: before.stint.id, from: before.attempt.from } : null,
      contradicted: null,
    });
  }),

  fold(STANDING_NAMED, async (rows, { facts }) => {
    const key = standingKey({ ...facts, version: DEFAULT_VERSION });
    rows.put(STANDINGS, { ...(await rows.require(STANDINGS, key)), version: facts.version });
    rows.delete(STANDINGS, key);
  }),

  fold(ATTEMPT_STARTED, (rows, event) => {
    const start = event.facts.cause === "bar" ? refreeze : restartAttempt;
    return rows.update(STANDINGS, standingKey(event.facts), (standing) => {
      const next = start(attemptEnded(standing, event.facts.cause), event.facts.terms, event);
      if (next.stint.id === standing.stint.id) return next;
      return { ...next, refrozen: [...(standing.refrozen ?? []), next.stint.id].slice(-REFROZEN_KEPT) };
    });
  }),

  fold(PROMOTION_READY, (rows, { facts }) =>
    rows.update(STANDINGS, standingKey(facts), (standing): StandingRow => ({ ...standing, announced: true })),
  ),

  fold(PROMOTION_SIGNED, (rows, { time, facts }) =>
    rows.update(STANDINGS, standingKey(facts), (standing) => ({
      ...standing,
      signatures: withSignature(standing.signatures ?? [], { ...facts, time }),
    })),
  ),

  fold(CAP_DEFERRED, (rows, { facts }) =>
    rows.update(STANDINGS, standingKey(facts), (standing) => ({ ...standing, owes_cap: facts.decision })),
  ),

  fold(ATTEMPT_NUMBERED, (rows, { facts }) =>
    rows.update(STANDINGS, standingKey(facts), (standing) => withNumber(standing, facts.number)),
  ),

  fold(RECEIPT_CONTRADICTED, async (rows, { time, facts }) => {
    await rows.update(RECEIPTS, facts.receipt, (row) => ({ ...row, contradicted: { time, decision: facts.decision } }));
    await rows.update(STANDINGS, standingKey(facts), (row) => ({
      ...row,
      contradicted: [...row.contradicted, facts.receipt],
    }));
  }),

  fold(VERSION_ADDED, (rows, { facts: { agent, version } }) =>
    rows.put(VERSIONS, { agent, version, registered: true, retired: false }),
  ),

  fold(VERSION_RETIRED, async (rows, { facts: { agent, version } }) => {
    const registered = (await rows.get(VERSIONS, joinKey(agent, version)))?.registered ?? false;
    rows.put(VERSIONS, { agent, version, registered, retired: true });
  }),

  fold(CYCLE_CLOSED, (rows, { facts: { agent, label } }) => rows.put(CLOSED_CYCLES, { agent, label })),
];
