import type { DecisionState, Verdict } from "../../api/decisions.js";
import {
  DECISION_ENDORSED,
  DECISION_EXPIRED,
  DECISION_FINISHED,
  DECISION_MADE,
  DECISION_RESUMED,
  DECISION_REVIEWED,
  type Release,
} from "../../gate/events.js";
import { CALL_JUDGED, unitRefOf } from "../../ladder/events.js";
import { changed } from "../../ledger/changed.js";
import type { LedgerEvent } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { serialOf } from "../runs/serials.js";
import { DECISIONS, type DecisionRow } from "./tables.js";

const STATE_AFTER: Record<Verdict, DecisionState> = {
  execute: "released",
  shadow: "shadowed",
  hold: "held",
  deny: "denied",
};

function releasedAt(time: number, release: Release | null): Pick<DecisionRow, "due" | "released_at" | "repeatable"> {
  return {
    due: release?.result_due_at ?? null,
    released_at: release && time,
    repeatable: release?.repeatable ?? false,
  };
}

function update(
  rows: Rows,
  { seq, facts }: LedgerEvent<{ id: string }>,
  change: (row: DecisionRow) => Partial<DecisionRow>,
): Promise<void> {
  return rows.update(DECISIONS, facts.id, (row) =>
    changed(row, Object.assign(change(row), { contents: [...row.contents, seq] })),
  );
}

export const DECISION_FOLDS: Fold[] = [
  fold(DECISION_MADE, async (rows, { seq, time, facts }) => {
    const {
      id,
      agent,
      action,
      run,
      authority,
      version,
      tool,
      effect,
      by,
      verdict,
      rule,
      fingerprint,
      earlier,
      hold,
      unit,
    } = facts;
    const released = releasedAt(time, facts.release);
    rows.put(DECISIONS, {
      id,
      agent,
      action,
      run,
      run_serial: await serialOf(rows, facts),
      mode: authority.mode,
      would: authority.would,
      rung: authority.rung,
      basis: authority.basis,
      receipt: authority.receipt,
      policy_version: authority.policy_version,
      checks: authority.checks,
      plan: authority.plan,
      released_at: released.released_at,
      repeatable: released.repeatable,
      seq,
      time,
      version,
      tool,
      effect,
      by,
      verdict,
      rule,
      state: rule === "missed" ? "missed" : STATE_AFTER[verdict],
      fingerprint,
      context_fingerprint: facts.context_fingerprint,
      subject: facts.subject,
      span: facts.span,
      earlier,
      due: hold?.expires_at ?? released.due,
      proceeds_at: hold?.proceeds_at ?? null,
      resumed_seq: null,
      review: null,
      result: null,
      unit: unit && unitRefOf(unit),
      judgments: {},
      contents: [],
    });
  }),

  fold(DECISION_ENDORSED, (rows, event) => {
    const { by, fingerprint } = event.facts;
    return update(rows, event, ({ approvals = [] }) => ({
      approvals: [...approvals.filter((each) => each.by !== by), { by, fingerprint, time: event.time, seq: event.seq }],
    }));
  }),

  fold(DECISION_REVIEWED, (rows, event) => {
    const { answer, by, fingerprint, lapses_at, review_ms } = event.facts;
    return update(rows, event, () => ({
      ...(answer === "approve" ? { state: "approved" } : { state: "rejected", verdict: "deny", rule: "rejected" }),
      review: {
        answer,
        by,
        fingerprint,
        inferred: event.facts.inferred,
        time: event.time,
        seq: event.seq,
        ms: review_ms,
      },
      due: lapses_at,
      proceeds_at: null,
    }));
  }),

  fold(DECISION_RESUMED, (rows, event) => {
    const { authority, release } = event.facts;
    return update(rows, event, () => ({
      ...authority,
      ...releasedAt(event.time, release),
      state: STATE_AFTER[authority.verdict],
      resumed_seq: event.seq,
      proceeds_at: null,
    }));
  }),

  fold(DECISION_EXPIRED, (rows, event) => {
    const { state } = event.facts;
    return update(rows, event, () => ({ state, verdict: "deny", rule: state, due: null, proceeds_at: null }));
  }),

  fold(DECISION_FINISHED, (rows, event) => {
    const { status, source, by } = event.facts;
    return update(rows, event, () => ({
      state: status,
      due: null,
      result: { status, source, by, time: event.time, seq: event.seq },
    }));
  }),

  fold(CALL_JUDGED, (rows, event) => {
    const { source, good, critical, by, scores } = event.facts;
    const judgment = { good, critical, by, scores, time: event.time, seq: event.seq };
    return update(rows, event, (row) => ({ judgments: { ...row.judgments, [source]: judgment } }));
  }),
];
