import { POLICY_APPLIED, POLICY_STREAM } from "../../ladder/events.js";
import type { Policy } from "../../policy/policy.js";
import { unseal } from "../../store/log.js";
import type { View } from "../../store/transaction.js";

type Applied = { policy_version: number; policy: Policy };

const APPLIED = "SELECT seq FROM events WHERE stream = ? AND type = ?";

async function factsAt(view: View, seq: number): Promise<Applied> {
  return unseal<Applied>(await view.event(seq)).facts;
}

/** The latest version that had this digest, if any did. */
export async function versionWithDigest(view: View, digest: string): Promise<number | undefined> {
  // Facts are canonical JSON, in which no text of the policy's own can hold a bare quote.
  const [found] = await view.connection.query<{ seq: number }>(
    `${APPLIED} AND facts LIKE ? ORDER BY seq DESC LIMIT 1`,
    [POLICY_STREAM, POLICY_APPLIED.name, `%"digest":"${digest}"%`],
  );
  return found && (await factsAt(view, found.seq)).policy_version;
}

/** Versions count from 1, and each has one event. */
export async function appliedAs(
  view: View,
  policy_version: number,
): Promise<{ policy_version: number; seq: number; time: number; by: string } | undefined> {
  const [found] = await view.connection.query<{ seq: number }>(`${APPLIED} ORDER BY seq LIMIT 1 OFFSET ?`, [
    POLICY_STREAM,
    POLICY_APPLIED.name,
    policy_version - 1,
  ]);
  if (!found) return undefined;
  const { seq, time, facts } = unseal<{ by: string }>(await view.event(found.seq));
  return { policy_version, seq, time, by: facts.by };
}

/** The policies of earlier commits, newest first. */
export async function recentPolicies(view: View, count: number): Promise<Policy[]> {
  const found = await view.connection.query<{ seq: number }>(`${APPLIED} ORDER BY seq DESC LIMIT ${count}`, [
    POLICY_STREAM,
    POLICY_APPLIED.name,
  ]);
  const policies: Policy[] = [];
  for (const { seq } of found) policies.push((await factsAt(view, seq)).policy);
  return policies;
}

export async function policyAsOf(view: View, policy_version: number): Promise<Policy | undefined> {
  const applied = await appliedAs(view, policy_version);
  return applied && (await factsAt(view, applied.seq)).policy;
}
