import type { Basis, Rung } from "../../api/common.js";
import type { ChangeCause, ReceiptEvidence } from "../../api/standings.js";
import { ATTEMPT_STARTED, type AttemptStarted, RUNG_CHANGED, type RungChanged } from "../../ladder/events.js";
import { isAbove, rungAbove } from "../../ladder/rungs.js";
import { basisAfterDemotion } from "../../ladder/standing.js";
import { coverageDigest, RULES, type Terms } from "../../ladder/terms.js";
import { coverageOf } from "../../policy/match.js";
import type { Transaction } from "../../store/transaction.js";
import { withReason } from "../input.js";
import type { Governed } from "../policies/current.js";
import { isRegistered, versionsOf } from "./lookup.js";
import { refOf, STANDINGS, type StandingRow, standingKey } from "./tables.js";

export interface Change {
  to: Rung;
  cause: ChangeCause;
  /** For a take-over, which has the incumbent's. */
  basis?: Basis;
  evidence?: ReceiptEvidence;
  by?: string;
  cosigners?: string[];
  reason?: string;
  inherited?: Pick<RungChanged, "climb" | "retired">;
}

export function termsFor({ agent, action }: Governed, rung: Rung): Terms {
  return {
    rules: RULES,
    bar: action.bar,
    covers: coverageDigest(coverageOf(agent, action)),
    target: rungAbove(action, rung),
  };
}

/** The one place where a rung changes. Returns the receipt's id. */
export async function recordChange(
  tx: Transaction,
  governed: Governed,
  version: string,
  change: Change,
): Promise<string> {
  const { to, cause, evidence = null, by = null, cosigners = [], reason } = change;
  const ref = { agent: governed.agent.name, action: governed.action.name, version };
  const standing = await tx.rows.get(STANDINGS, standingKey(ref));
  const lowers = standing !== undefined && isAbove(standing.step.rung, to);
  const basis =
    change.basis ?? (cause === "evidence" ? "earned" : lowers ? basisAfterDemotion(standing, to) : "granted");
  const receipt = tx.newId("rcp");
  const from = standing?.step.rung ?? null;
  const { policy_version } = governed;
  const terms = termsFor(governed, to);
  await tx.record(
    RUNG_CHANGED,
    {
      ...ref,
      receipt,
      from,
      to,
      basis,
      cause,
      by,
      policy_version,
      evidence,
      terms,
      ...change.inherited,
      ...(cosigners.length > 0 && { cosigners }),
    },
    withReason(reason),
  );
  return receipt;
}

/** Demotes one version, and with it every version above that rung which no admin has registered. */
export async function recordDemotion(
  tx: Transaction,
  governed: Governed,
  standing: StandingRow,
  change: Change,
): Promise<string[]> {
  const receipts = [await recordChange(tx, governed, standing.version, change)];
  const evidence = { kind: "other_version", version: standing.version, rung: change.to } as const;
  for (const other of await versionsOf(tx, standing)) {
    if (!isAbove(other.step.rung, change.to) || (await isRegistered(tx, other))) continue;
    receipts.push(await recordChange(tx, governed, other.version, { to: change.to, cause: "other_version", evidence }));
  }
  return receipts;
}

export async function startAttempt(
  tx: Transaction,
  governed: Governed,
  standing: StandingRow,
  cause: AttemptStarted["cause"],
): Promise<void> {
  await tx.record(ATTEMPT_STARTED, { ...refOf(standing), cause, terms: termsFor(governed, standing.step.rung) });
}
