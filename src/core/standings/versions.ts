import * as z from "zod";
import type { Page } from "../../api/common.js";
import type { AgentVersion, VersionInput } from "../../api/standings.js";
import { keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, maySee } from "../access/roles.js";
import { isoTime, name, parseInput, prose, withReason } from "../input.js";
import { currentPolicy, requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { VERSION_ADDED, VERSION_RETIRED } from "./events.js";
import { STANDINGS, VERSIONS } from "./tables.js";

export const versionInput = z.strictObject({ agent: name, version: name, reason: prose.optional() });
export const versionQuery = z.strictObject({ agent: name.optional() });

/** Registers a version, or brings a retired one back. */
export function addVersion(session: Session, input: VersionInput): Promise<AgentVersion> {
  return recordVersion(session, VERSION_ADDED, input);
}

export function retireVersion(session: Session, input: VersionInput): Promise<AgentVersion> {
  return recordVersion(session, VERSION_RETIRED, input);
}

async function recordVersion(
  { store, identity }: Session,
  type: typeof VERSION_ADDED,
  input: VersionInput,
): Promise<AgentVersion> {
  const { agent, version, reason } = parseInput(versionInput, input);
  authorize(identity, "administer", agent);
  return store.write(async (tx) => {
    await requireAgent(tx, agent);
    await tx.record(type, { agent, version, by: identity.name }, withReason(reason));
    return (await versionsOfAgent(tx, agent)).get(version) ?? unknownVersion(agent, version);
  });
}

export async function listVersions(
  { store, identity }: Session,
  query: { agent?: string } = {},
): Promise<Page<AgentVersion>> {
  const only = parseInput(versionQuery, query).agent;
  authorize(identity, "read evidence", only);
  return store.read(async (view) => {
    const agents =
      only === undefined ? ((await currentPolicy(view))?.policy.agents ?? []) : [await requireAgent(view, only)];
    const versions: AgentVersion[] = [];
    for (const agent of agents) {
      if (maySee(identity, agent.name)) versions.push(...(await versionsOfAgent(view, agent.name)).values());
    }
    return { items: versions, next: null };
  });
}

function unknownVersion(agent: string, version: string): AgentVersion {
  return { agent, version, registered: false, retired: false, last_used_at: null };
}

/** Those that an admin has named, and those that a caller has used. */
async function versionsOfAgent(view: View, agent: string): Promise<Map<string, AgentVersion>> {
  const [range, ...bounds] = keyPrefix(agent);
  const named = await view.rows.find(VERSIONS, `${range} ORDER BY key`, bounds);
  const versions = new Map<string, AgentVersion>(named.map((row) => [row.version, { ...row, last_used_at: null }]));
  const used = (await view.rows.find(STANDINGS, `${range} ORDER BY key`, bounds)).filter(
    (standing) => standing.lifetime.calls.total > 0,
  );
  for (const { version, first, used_at } of used.sort((a, b) => a.used_at - b.used_at)) {
    const known = versions.get(version) ?? unknownVersion(agent, version);
    versions.set(version, { ...known, registered: known.registered || first, last_used_at: isoTime(used_at) });
  }
  return versions;
}
