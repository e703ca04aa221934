import type { Rung } from "../api/common.js";
import { isEvent, joinKey, type LedgerEvent } from "../ledger/events.js";
import { evalOf } from "../policy/evals.js";
import { findAction, findAgent } from "../policy/match.js";
import type { ActionPolicy, Policy } from "../policy/policy.js";
import { ChallengesAudit } from "./challenges/audit.js";
import { takeOverOf } from "./challenges/take-over.js";
import { pairScorers } from "./challenges/test.js";
import { withAuditDue } from "./demotion.js";
import { EvalsAudit } from "./evals/audit.js";
import type { EvalsCheck } from "./evals/rule.js";
import {
  ATTEMPT_NUMBERED,
  ATTEMPT_STARTED,
  AUDIT_FELL_DUE,
  CALL_JUDGED,
  CALL_MADE,
  CALL_RESUMED,
  CYCLE_ENDED,
  DEFAULT_VERSION,
  POLICY_APPLIED,
  PROMOTION_SIGNED,
  RUNG_CHANGED,
  type RungChanged,
  STANDING_NAMED,
  type StandingRef,
  UNIT_CARRIED,
  UNIT_MARKED,
  type UnitRef,
} from "./events.js";
import { emptyPoolOf, type Pool, poolName, poolWithBad, poolWithUnit } from "./pools.js";
import {
  type AuditedAction,
  type AuditedVersion,
  checkReceipt,
  type ReceiptCheck,
  type Records,
} from "./receipt-check.js";
import { ScoresAudit } from "./scores/audit.js";
import { ATTEMPT_DISCOUNTED } from "./scores/events.js";
import { withSignature } from "./signatures.js";
import {
  attemptNumber,
  changeRung,
  isOnRung,
  openLadder,
  restartAttempt,
  withDiscount,
  withNumber,
} from "./standing.js";
import { StintRecord } from "./stint-record.js";
import { countsAsUse } from "./versions.js";

/** Follows the ladder through the ledger's events alone, with no projection, and checks each receipt as it comes. */
export class Auditor {
  readonly #actions = new Map<string, AuditedAction>();
  readonly #evals = new EvalsAudit();
  readonly #scores = new ScoresAudit();
  readonly #challenges = new ChallengesAudit({
    action: (ref) => {
      const agent = findAgent(this.#policy, ref.agent);
      return agent && findAction(agent, ref.action);
    },
    standing: (ref) => this.#version(ref)?.record.state,
    errors: (ref) => {
      const definition = evalOf(this.#policy, ref);
      return definition && pairScorers(this.#scores.trustBook(ref), definition)?.errors;
    },
  });
  #policy: Policy = { agents: [] };

  /** Takes events in order. Returns the check of a rung change, and null for any other event. */
  observe(event: LedgerEvent): ReceiptCheck | null {
    if (isEvent(RUNG_CHANGED, event)) return this.#changeRung(event);
    if (isEvent(POLICY_APPLIED, event)) this.#policy = event.facts.policy;
    this.#followEvidence(event);
    this.#followAttempts(event);
    this.#evals.observe(event);
    this.#challenges.observe(event);
    this.#scores.observe(event, this.#policy);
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
      if (version && countsAsUse(event.facts)) version.used_at = event.time;
      if (action === null || !unit || version?.record.state.stint.id !== unit.stint) return;
      version.record.call(unit, event.facts, event.time);
      if (unit.opens) this.#pool({ ...event.facts, action }, unit, (pool) => poolWithUnit(pool, unit));
    } else if (isEvent(CALL_RESUMED, event)) {
      const { action, unit } = event.facts;
      if (action !== null && unit) this.#stint({ ...event.facts, action }, unit.stint)?.release(unit, event.time);
    } else if (isEvent(CALL_JUDGED, event)) {
      const { unit, critical, id } = event.facts;
      if (critical) this.#action(event.facts).critical.add(id);
      const change = unit && this.#onRung(event.facts, unit)?.judge(unit, event.facts, event.time);
      const by = { version: event.facts.version, seq: event.seq };
      if (change) this.#pool(event.facts, unit, (pool) => poolWithBad(pool, unit, change, by));
    } else if (isEvent(UNIT_CARRIED, event)) {
      this.#onRung(event.facts, event.facts.unit)?.carry(event.facts.unit, event.facts.into);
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
      if (cause === "bar") version.record.refreeze(terms, event);
      else version.record.state = restartAttempt(version.record.state, terms, event);
    } else if (isEvent(PROMOTION_SIGNED, event)) {
      const version = this.#version(event.facts);
      if (version) version.signatures = withSignature(version.signatures, { ...event.facts, time: event.time });
    } else if (isEvent(ATTEMPT_DISCOUNTED, event)) {
      const record = this.#version(event.facts)?.record;
      if (record) record.state = withDiscount(record.state, event.facts.false_pass);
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
    const check = this.#check(event);
    this.#challenges.observe(event);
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

  #check({ facts: change, time }: LedgerEvent<RungChanged>): ReceiptCheck {
    const agent = findAgent(this.#policy, change.agent);
    const action = agent && findAction(agent, change.action);
    if (!action) return { evidence: null, problems: ["the policy in force has no such action"] };
    const state = this.#version(change)?.record.state;
    const evals = this.#evals.check({ policy: this.#policy, agent, action }, change.version, time);
    return checkReceipt(change, time, this.#action(change), action, {
      evals,
      challenge: change.cause === "challenge" ? this.#challenge(change, action, evals) : null,
      holds: state ? this.#scores.holds(change, action, state) : null,
      alarm: state ? this.#scores.alarm(change, state) : null,
    });
  }

  #challenge(ref: StandingRef, action: ActionPolicy, evals: EvalsCheck | null): Records["challenge"] {
    const audited = this.#challenges.openFor(ref);
    if (!audited) return null;
    const challenger = this.#version(ref)?.record.state;
    const incumbent = this.#version({ ...ref, version: audited.state.incumbent })?.record.state;
    const records = { ...this.#scores.records(ref), vouching: this.#challenges.vouching(ref) };
    const around = challenger && incumbent && { action, challenger, incumbent, evals, ...records };
    return { ...audited, takeOver: around ? takeOverOf(audited.state, around) : null };
  }

  #action({ agent, action }: StandingRef): AuditedAction {
    const key = joinKey(agent, action);
    const audited = this.#actions.get(key) ?? { versions: new Map(), critical: new Set(), pools: new Map() };
    this.#actions.set(key, audited);
    return audited;
  }

  #version(ref: StandingRef): AuditedVersion | undefined {
    return this.#action(ref).versions.get(ref.version);
  }

  #pool(ref: StandingRef, unit: UnitRef, change: (pool: Pool) => Pool): void {
    const empty = emptyPoolOf(unit);
    const { pools } = this.#action(ref);
    if (empty) pools.set(poolName(empty), change(pools.get(poolName(empty)) ?? empty));
  }

  /** A unit from before the last change of rung can no longer move the rung. */
  #onRung(ref: StandingRef, unit: UnitRef): StintRecord | undefined {
    const record = this.#version(ref)?.record;
    return record && isOnRung(record.state, unit.stint) ? record : undefined;
  }

  #stint(ref: StandingRef, id: number): StintRecord | undefined {
    const record = this.#version(ref)?.record;
    return record?.state.stint.id === id ? record : undefined;
  }
}
