import type { Rung } from "../api/common.js";
import { isEvent, joinKey, type LedgerEvent } from "../ledger/events.js";
import { findAction, findAgent } from "../policy/match.js";
import type { Policy } from "../policy/policy.js";
import { withAuditDue } from "./demotion.js";
import {
  ATTEMPT_NUMBERED,
  ATTEMPT_STARTED,
  AUDIT_FELL_DUE,
  CALL_JUDGED,
  CALL_MADE,
  CYCLE_ENDED,
  DEFAULT_VERSION,
  POLICY_APPLIED,
  PROMOTION_SIGNED,
  RUNG_CHANGED,
  type RungChanged,
  STANDING_NAMED,
  type StandingRef,
  UNIT_MARKED,
} from "./events.js";
import { type AuditedAction, type AuditedVersion, checkReceipt, type ReceiptCheck } from "./receipt-check.js";
import { withSignature } from "./signatures.js";
import { attemptNumber, changeRung, openLadder, refreeze, restartAttempt, withNumber } from "./standing.js";
import { StintRecord } from "./stint-record.js";

/** Follows the ladder through the ledger's events alone, with no projection, and checks each receipt as it comes. */
export class Auditor {
  readonly #actions = new Map<string, AuditedAction>();
  #policy: Policy = { agents: [] };

  /** Takes events in order. Returns the check of a rung change, and null for any other event. */
  observe(event: LedgerEvent): ReceiptCheck | null {
    if (isEvent(RUNG_CHANGED, event)) return this.#changeRung(event);
    if (isEvent(POLICY_APPLIED, event)) this.#policy = event.facts.policy;
    this.#followEvidence(event);
    this.#followAttempts(event);
    return null;
  }

  /** The rung of every standing so far, by `joinKey(agent, action, version)`. */
  rungs(): Map<string, Rung> {
    const rungs = new Map<string, Rung>();
    for (const [key, { versions }] of this.#actions) {
      for (const [name, { record }] of versions) rungs.set(joinKey(key, name), record.state.step.rung);
    }
    return rungs;
  }

  #followEvidence(event: LedgerEvent): void {
    if (isEvent(CALL_MADE, event)) {
      const { action, unit } = event.facts;
      const version = action === null ? undefined : this.#version({ ...event.facts, action });
      if (version) version.used_at = event.time;
      if (unit && version?.record.state.stint.id === unit.stint) version.record.call(unit, event.time);
    } else if (isEvent(CALL_JUDGED, event)) {
      const { unit, critical, id } = event.facts;
      if (critical) this.#action(event.facts).critical.add(id);
      if (unit) this.#stint(event.facts, unit.stint)?.judge(unit, event.facts);
    } else if (isEvent(UNIT_MARKED, event)) {
      this.#stint(event.facts, event.facts.unit.stint)?.settle(event.facts, event.time);
    } else if (isEvent(CYCLE_ENDED, event)) {
      this.#stint(event.facts, event.facts.stint)?.endCycle(event.facts.label, event.time);
    } else if (isEvent(AUDIT_FELL_DUE, event)) {
      const record = this.#stint(event.facts, event.facts.unit.stint);
      if (record) record.state = withAuditDue(record.state, event.facts.unit.position);
    }
  }

  #followAttempts(event: LedgerEvent): void {
    if (isEvent(STANDING_NAMED, event)) {
      const { versions } = this.#action(event.facts);
      const opened = versions.get(DEFAULT_VERSION);
      versions.delete(DEFAULT_VERSION);
      if (opened) versions.set(event.facts.version, opened);
    } else if (isEvent(ATTEMPT_STARTED, event)) {
      const version = this.#version(event.facts);
      if (!version) return;
      const { cause, terms } = event.facts;
      version.signatures = [];
      if (cause === "bar") version.record = new StintRecord(refreeze(version.record.state, terms, event));
      else version.record.state = restartAttempt(version.record.state, terms, event);
    } else if (isEvent(PROMOTION_SIGNED, event)) {
      const version = this.#version(event.facts);
      if (version) version.signatures = withSignature(version.signatures, { ...event.facts, time: event.time });
    } else if (isEvent(ATTEMPT_NUMBERED, event)) {
      const version = this.#version(event.facts);
      if (!version) return;
      const others = event.facts.registered ? [] : [...this.#action(event.facts).versions.values()];
      const due = attemptNumber(
        version.record.state,
        others.map((other) => other.record.state),
      );
      version.misnumbered = event.facts.number !== due;
      version.record.state = withNumber(version.record.state, event.facts.number);
    }
  }

  #changeRung(event: LedgerEvent<RungChanged>): ReceiptCheck {
    const change = event.facts;
    const audited = this.#action(change);
    const agent = findAgent(this.#policy, change.agent);
    const check = checkReceipt(change, event.time, audited, agent && findAction(agent, change.action));
    const before = audited.versions.get(change.version);
    const state = before ? changeRung(before.record.state, change, event) : openLadder(change, event);
    const used_at = before?.used_at ?? event.time;
    audited.versions.set(change.version, {
      record: new StintRecord(state),
      used_at,
      misnumbered: false,
      signatures: [],
    });
    return check;
  }

  #action({ agent, action }: StandingRef): AuditedAction {
    const key = joinKey(agent, action);
    const audited = this.#actions.get(key) ?? { versions: new Map(), critical: new Set() };
    this.#actions.set(key, audited);
    return audited;
  }

  #version(ref: StandingRef): AuditedVersion | undefined {
    return this.#action(ref).versions.get(ref.version);
  }

  /** Events about a stint that has ended can no longer move the rung. */
  #stint(ref: StandingRef, id: number): StintRecord | undefined {
    const record = this.#version(ref)?.record;
    return record?.state.stint.id === id ? record : undefined;
  }
}
