import type { Rung } from "../api/common.js";
import type { ReceiptEvidence } from "../api/standings.js";
import type { ActionPolicy } from "../policy/policy.js";
import { stillNeeded } from "../policy/quorum.js";
import type { AuditedChallenge } from "./challenges/audit.js";
import type { TakeOver } from "./challenges/take-over.js";
import { countedCycles, DAY_LABEL } from "./cycles.js";
import { coverageAlarm, declineAlarm, incidentAlarm, poolAlarm } from "./demotion.js";
import { barredFor, type EvalsCheck } from "./evals/rule.js";
import { isPromotion, type RungChanged } from "./events.js";
import { type Pool, poolName } from "./pools.js";
import { earnedPromotion, type TestEvidence } from "./promotion.js";
import { isAbove, rungAbove, rungBelow } from "./rungs.js";
import type { ScoresEvidence } from "./scores/audit.js";
import type { Holds } from "./scores/holds.js";
import { type Signature, signersOf } from "./signatures.js";
import { basisAfterDemotion } from "./standing.js";
import type { StintRecord } from "./stint-record.js";
import { isSameBar } from "./terms.js";
import { CRITICAL_CAP, inheritance } from "./versions.js";

export interface AuditedVersion {
  record: StintRecord;
  used_at: number;
  /** Set when the current attempt took a number, and so a share of the error allowance, that was not its due. */
  misnumbered: boolean;
  signatures: Signature[];
}

/** One action as the ledger stood just before a rung change. */
export interface AuditedAction {
  versions: Map<string, AuditedVersion>;
  critical: Set<string>;
  pools: Map<string, Pool>;
}

/** What was on record beside the action's calls. */
export interface Records {
  evals: EvalsCheck | null;
  holds: Holds | null;
  /** The demotion that a scored cycle called for. */
  alarm: ScoresEvidence | null;
  /** The open challenge of a change that names one as its cause. */
  challenge: (AuditedChallenge & { takeOver: TakeOver | null }) | null;
}

export interface ReceiptCheck {
  evidence: ReceiptEvidence | null;
  problems: string[];
}

/** Works out what the rules would have done, and lists every way in which the receipt differs from that. */
export function checkReceipt(
  change: RungChanged,
  time: number,
  audited: AuditedAction,
  action: ActionPolicy,
  { evals, holds, alarm, challenge }: Records,
): ReceiptCheck {
  const version = audited.versions.get(change.version);
  const state = version?.record.state;
  const found = change.cause === "scores" ? alarm : version ? recomputeEvidence(change, audited, version.record) : null;
  const takeOver = isPromotion(change) ? challenge?.takeOver : null;
  const evidence = takeOver?.evidence ?? (found?.kind === "test" ? restingOn(found, evals, holds) : found);
  const to = challenge ? (takeOver?.to ?? "shadow") : expectedRung(change, time, audited, action);
  const lowers = state !== undefined && isAbove(state.step.rung, change.to);
  const basis =
    takeOver?.basis ??
    (change.cause === "evidence" ? "earned" : lowers ? basisAfterDemotion(state, change.to) : "granted");
  const needsEvidence =
    change.cause === "challenge"
      ? isPromotion(change)
      : !["start", "new_version", "grant", "order", "ceiling"].includes(change.cause);

  const problems = [
    change.from !== (state?.step.rung ?? null) && `the action stood at ${state?.step.rung}, not ${change.from}`,
    change.to !== to && `the rules give ${to ?? "no change"}, not ${change.to}`,
    change.basis !== basis && `the rung is ${basis}, not ${change.basis}`,
    isAbove(change.to, action.ceiling) && `${change.to} is above the ceiling`,
    !isSameBar(change.terms.bar, action.bar) && "the bar that it froze is not the policy's",
    change.terms.target !== rungAbove(action, change.to) && "the next rung that it froze is not the policy's",
    needsEvidence && evidence === null && "the recorded calls and outcomes do not meet the rule",
    evidence !== null && !sameFigures(evidence, change.evidence) && "its figures differ from the recomputed ones",
    change.cause === "evidence" && version?.misnumbered === true && "its attempt had the wrong number",
    needsSignature(change, action) && change.by === null && "nobody signed it",
    lacksSigners(change, time, (challenge?.state ?? version)?.signatures ?? [], action) &&
      "it lacks the signatures that the policy asked for",
    ...(change.cause === "evidence" && evals ? evalsProblems(change, evals) : []),
    ...(change.cause === "evidence" && holds ? holds.blockers.map(({ message }) => message) : []),
    ...(challenge?.problems ?? []),
    ...(takeOver?.blockers.map(({ message }) => message) ?? []),
    ...(takeOver && evals ? evalsProblems(change, { ...evals, fault: null }) : []),
  ];
  return { evidence, problems: problems.filter((problem) => problem !== false) };
}

/** Names the records that met the bar's other conditions. */
export function restingOn(evidence: TestEvidence, evals: EvalsCheck | null, holds: Holds | null): TestEvidence {
  return {
    ...evidence,
    ...(evals?.result && { board_result: evals.result }),
    ...(holds?.cycle && { eval_cycle: holds.cycle.id }),
  };
}

function evalsProblems({ by, cosigners = [] }: RungChanged, evals: EvalsCheck): string[] {
  const conflicts = (by === null ? [] : [...cosigners, by]).flatMap((name) => {
    const did = barredFor(evals, name);
    return did ? `${name} signed it, and had ${did}` : [];
  });
  return evals.fault ? [evals.fault, ...conflicts] : conflicts;
}

function needsSignature(change: RungChanged, action: ActionPolicy): boolean {
  const { cause } = change;
  return cause === "grant" || cause === "order" || (isPromotion(change) && action.promotion === "signoff");
}

function lacksSigners(
  change: RungChanged,
  time: number,
  signatures: readonly Signature[],
  action: ActionPolicy,
): boolean {
  const { cause, to, by, cosigners = [] } = change;
  if (by === null || !isPromotion(change)) return false;
  const onRecord = signersOf(signatures, { to, grant: cause === "grant" }, time);
  return cosigners.some((name) => !onRecord.includes(name)) || stillNeeded(action.signers, [...cosigners, by]) > 0;
}

function recomputeEvidence(change: RungChanged, audited: AuditedAction, record: StintRecord): ReceiptEvidence | null {
  const { state, marks, cycles } = record;
  const claimed = change.evidence;
  if (change.cause === "evidence")
    return earnedPromotion(state, marks, countedCycles(cycles.values(), state.attempt.from, marks));
  if (claimed?.kind !== change.cause) return null;
  switch (claimed.kind) {
    case "cusum":
      return declineAlarm(state, marks, { from: 0, to: state.stint.picked });
    case "coverage":
      return coverageAlarm(state, marks);
    case "incidents": {
      if (claimed.pooled === "versions") {
        const pool = audited.pools.get(poolName({ rung: state.step.rung, day: claimed.cycle }));
        return pool ? poolAlarm(state, pool) : null;
      }
      const cycle = cycles.get(claimed.pooled === "labels" ? DAY_LABEL + claimed.cycle : claimed.cycle);
      return cycle ? incidentAlarm(state, marks, cycle) : null;
    }
    case "scores":
    case "challenge":
      return null;
    case "critical":
      return audited.critical.has(claimed.decision) ? claimed : null;
    case "other_version":
      return audited.versions.get(claimed.version)?.record.state.step.rung === claimed.rung ? claimed : null;
  }
}

function expectedRung(change: RungChanged, time: number, audited: AuditedAction, action: ActionPolicy): Rung | null {
  const state = audited.versions.get(change.version)?.record.state;
  if (change.cause === "challenge") return null;
  if (!state) {
    const others = [...audited.versions].map(([name, { record, used_at }]) => ({
      state: record.state,
      used_at,
      retired: change.retired?.includes(name) ?? false,
    }));
    return others.length === 0 ? action.start : inheritance(action, others, time).to;
  }
  const ifLower = (to: Rung): Rung | null => (isAbove(state.step.rung, to) ? to : null);
  switch (change.cause) {
    case "evidence":
      return state.attempt.target;
    case "grant":
      return isAbove(change.to, state.step.rung) ? change.to : null;
    case "order":
      return ifLower(change.to);
    case "ceiling":
      return ifLower(action.ceiling);
    case "critical":
      return ifLower(CRITICAL_CAP);
    case "other_version":
      return change.evidence?.kind === "other_version" ? ifLower(change.evidence.rung) : null;
    case "cusum":
    case "incidents":
    case "coverage":
    case "scores":
      return rungBelow(action, state.step.rung);
    default:
      return null;
  }
}

/** Logarithms may differ in their last digits from one machine to another. */
function sameFigures(recomputed: ReceiptEvidence, claimed: ReceiptEvidence | null): boolean {
  const figures = new Map<string, unknown>(Object.entries(claimed ?? {}));
  return Object.entries(recomputed).every(([name, value]) => {
    const other = figures.get(name);
    if (typeof value === "number" && typeof other === "number") return Math.abs(value - other) < 1e-6;
    return JSON.stringify(value) === JSON.stringify(other);
  });
}
