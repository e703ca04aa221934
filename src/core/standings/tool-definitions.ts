import * as z from "zod";
import type { ToolDefinitions } from "../../api/decisions.js";
import { snapshotObject } from "../../api/json.js";
import { sha256 } from "../../ledger/chain.js";
import { eventType, joinKey } from "../../ledger/events.js";
import { canonical } from "../../ledger/json.js";
import { candidateActions } from "../../policy/match.js";
import { fold, type StoreModule } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import { authorize } from "../access/roles.js";
import { name, parseInput } from "../input.js";
import { agentPolicy, requireAction } from "../policies/current.js";
import type { Session } from "../session.js";
import { startAttempt } from "./changes.js";
import { versionsOf } from "./lookup.js";

interface Described {
  agent: string;
  source: string;
  tool: string;
  digest: string;
}

const TOOL_DESCRIBED = eventType<Described & { by: string }>("tool.described");

function keyOf({ agent, source, tool }: Omit<Described, "digest">): string {
  return joinKey(agent, source, tool);
}

const TOOLS = documentTable<Described>("tool_definitions", keyOf);

export const toolsModule: StoreModule = {
  migrations: [createDocumentTables("tools-1", { tool_definitions: {} })],
  projections: [TOOLS],
  folds: [fold(TOOL_DESCRIBED, (rows, { facts: { by: _, ...described } }) => rows.put(TOOLS, described))],
};

export const definitionsInput = z.strictObject({
  source: name.optional(),
  tools: z.array(z.strictObject({ name, definition: z.unknown() })).max(1000),
});

/**
 * Evidence about a tool says nothing of another tool with its name, so each action that covers a changed one starts a
 * new attempt. An agent gains nothing by claiming a change: every attempt that was judged has spent its share.
 */
export async function describeTools(
  { store, identity }: Session,
  agent: string,
  input: ToolDefinitions,
): Promise<{ changed: string[] }> {
  authorize(identity, "put calls to the gate", agent);
  const { source = "", tools } = parseInput(definitionsInput, input);
  const digests = new Map(
    tools.map((each) => [each.name, sha256(canonical(snapshotObject(each.definition, "definition")))]),
  );
  return store.write(async (tx) => {
    const policy = await agentPolicy(tx, agent);
    if (!policy) return { changed: [] };
    const known = await tx.rows.getMany(
      TOOLS,
      [...digests.keys()].map((tool) => keyOf({ agent, source, tool })),
    );
    const changed: string[] = [];
    for (const [index, [tool, digest]] of [...digests].entries()) {
      if (known[index]?.digest === digest) continue;
      await tx.record(TOOL_DESCRIBED, { agent, source, tool, digest, by: identity.name });
      if (known[index]) changed.push(tool);
    }
    for (const { name: action } of new Set(changed.flatMap((tool) => candidateActions(policy, tool)))) {
      const governed = await requireAction(tx, { agent, action });
      for (const standing of await versionsOf(tx, { agent, action }))
        await startAttempt(tx, governed, standing, "tool");
    }
    return { changed };
  });
}
