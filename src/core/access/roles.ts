import * as z from "zod";
import { type Identity, ROLES } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { type Permission, permits } from "../../api/permissions.js";
import type { Filter } from "../../store/paging.js";
import { name } from "../input.js";

export const identityInput = z
  .strictObject({ name, role: z.enum(ROLES), agents: z.array(name).min(1).max(100).optional() })
  .refine(
    ({ role, agents }) => role !== "agent" || agents?.length === 1,
    "The agent role needs exactly one name in `agents`",
  );

export function maySee(identity: Identity, agent: string): boolean {
  return identity.agents?.includes(agent) ?? true;
}

/** With `agent`, the identity must also cover that agent. Null stands for every agent. */
export function authorize(identity: Identity, permission: Permission, agent?: string | null): void {
  if (!permits(identity.role, permission)) {
    throw new RungsError("forbidden", `The ${identity.role} role may not ${permission}.`);
  }
  if (agent === undefined || (agent === null ? !identity.agents : maySee(identity, agent))) return;
  throw new RungsError("forbidden", `${identity.name} may act only on ${identity.agents?.join(", ")}.`);
}

/** Keeps a list to the agents that the identity covers. The table needs an `agent` column. */
export function visibleTo({ agents }: Identity): Filter {
  return agents && [`agent IN (${agents.map(() => "?").join()})`, ...agents];
}
