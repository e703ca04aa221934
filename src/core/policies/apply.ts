import * as z from "zod";
import type { AppliedPolicy, PolicyInput, RecordedPolicy } from "../../api/administration.js";
import { RungsError } from "../../api/errors.js";
import { POLICY_APPLIED } from "../../ladder/events.js";
import { sha256 } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import { parsePolicy } from "../../policy/load.js";
import type { Policy } from "../../policy/policy.js";
import { authorize } from "../access/roles.js";
import { isoTime, parseInput } from "../input.js";
import type { Session } from "../session.js";
import { reconcileStandings } from "../standings/reconcile.js";
import { currentPolicyRow } from "./current.js";

export const policyInput = z.strictObject({ text: z.string(), file: z.string().max(4096).optional() });

export async function applyPolicy(session: Session, input: PolicyInput): Promise<AppliedPolicy> {
  authorize(session.identity, "administer", null);
  const { text, file } = parseInput(policyInput, input);
  return applyParsedPolicy(session, parsePolicy(text, file), text);
}

export async function applyParsedPolicy(
  { store, identity }: Session,
  policy: Policy,
  text: string,
): Promise<AppliedPolicy> {
  const digest = sha256(canonical(policy));
  return store.write(async (tx) => {
    const current = await currentPolicyRow(tx);
    if (current?.digest === digest) return { policy_version: current.policy_version, changed: false, effects: [] };
    authorize(identity, "administer", null);
    const policy_version = (current?.policy_version ?? 0) + 1;
    await tx.record(
      POLICY_APPLIED,
      { policy_version, digest, policy, by: identity.name },
      { text: text.toWellFormed() },
    );
    return {
      policy_version,
      changed: true,
      effects: await reconcileStandings(tx, policy, policy_version, identity.name),
    };
  });
}

export async function getPolicy({ store, identity }: Session): Promise<RecordedPolicy> {
  authorize(identity, "read evidence", null);
  return store.read(async (view) => {
    const row = await currentPolicyRow(view);
    if (!row) throw new RungsError("not_found", "No policy has been applied.");
    const content = await view.content(POLICY_APPLIED, row.seq);
    return { policy_version: row.policy_version, time: isoTime(row.time), by: row.by, text: content?.text ?? null };
  });
}
