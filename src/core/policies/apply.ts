import * as z from "zod";
import type { AppliedPolicy, PolicyInput } from "../../api/administration.js";
import type { Identity } from "../../api/common.js";
import { POLICY_APPLIED } from "../../ladder/events.js";
import { sha256 } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import { type PolicyFile, parsePolicy } from "../../policy/load.js";
import type { Policy } from "../../policy/policy.js";
import type { Transaction, View } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { isoTime, parseInput } from "../input.js";
import { recordMoves } from "../scores/moves.js";
import type { Session } from "../session.js";
import { reconcileStandings } from "../standings/reconcile.js";
import { consequencesOf } from "./consequences.js";
import { currentPolicy, currentPolicyRow } from "./current.js";
import { versionWithDigest } from "./history.js";

export const policyInput = z.strictObject({ text: z.string(), file: z.string().max(4096).optional() });

export async function applyPolicy({ store, identity }: Session, input: PolicyInput): Promise<AppliedPolicy> {
  authorize(identity, "administer", null);
  const { text, file } = parseInput(policyInput, input);
  const policy = parsePolicy(text, file);
  const digest = sha256(canonical(policy));
  return store.write((tx) => record(tx, identity, { policy, text, digest }));
}

/**
 * Applies the file that a process starts with, and returns what to warn of. A file that the ledger has had before may
 * be a stale copy, so it does not replace a policy that someone applied on purpose.
 */
export async function applyAtStart(
  { store, identity }: Session,
  { text, file, parse }: PolicyFile,
): Promise<{ code: string; message: string }[]> {
  if ((await store.inspect(textInForce)) === text) return [];
  const policy = parse();
  const digest = sha256(canonical(policy));
  return store.write(async (tx) => {
    const current = await currentPolicyRow(tx);
    const stale = current && !current.at_start && current.digest !== digest && (await versionWithDigest(tx, digest));
    if (!stale) return (await record(tx, identity, { policy, text, digest }, { at_start: true })).warnings;
    const message =
      `${file} is policy version ${stale}, but ${current.by} applied version ${current.policy_version} at ${isoTime(current.time)}, which stays in force. ` +
      "`rungs policy` prints it. To go back to this file, run `rungs apply` on it.";
    return [{ code: "stale_policy", message }];
  });
}

async function textInForce(view: View): Promise<string | undefined> {
  return (await view.content(POLICY_APPLIED, (await currentPolicyRow(view))?.seq ?? null))?.text;
}

async function record(
  tx: Transaction,
  identity: Identity,
  { policy, text, digest }: { policy: Policy; text: string; digest: string },
  origin: { at_start?: true } = {},
): Promise<AppliedPolicy> {
  const current = await currentPolicyRow(tx);
  if (current?.digest === digest) {
    return { policy_version: current.policy_version, changed: false, effects: [], warnings: [] };
  }
  authorize(identity, "administer", null);
  const previous = (await currentPolicy(tx))?.policy ?? { agents: [] };
  const policy_version = (current?.policy_version ?? 0) + 1;
  const by = identity.name;
  await tx.record(POLICY_APPLIED, { policy_version, digest, policy, by, ...origin }, { text: text.toWellFormed() });
  await recordMoves(tx, previous, policy, { by, policy_version });
  const effects = await reconcileStandings(tx, policy, policy_version, by);
  return { policy_version, changed: true, ...(await consequencesOf(tx, previous, policy, effects)) };
}
