import * as z from "zod";
import { type Identity, ROLES, type Role } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Filter } from "../../store/paging.js";
import { name } from "../input.js";

export const identityInput = z
  .strictObject({ name, role: z.enum(ROLES), agents: z.array(name).min(1).max(100).optional() })
  .refine(
    ({ role, agents }) => role !== "agent" || agents?.length === 1,
    "The agent role needs exactly one name in `agents`",
  );

/** Who may do what, besides an admin, who may do all of it. Narrowing authority takes less than widening it. */
const ALLOWED = {
  "put calls to the gate": ["agent"],
  "read evidence": ["reviewer", "evaluator", "auditor"],
  "answer or settle calls": ["reviewer"],
  /** A reviewer reads only their own. */
  "read reviewers' figures": ["reviewer", "auditor"],
  "record outcomes": ["reviewer", "evaluator"],
  "stop or demote": ["reviewer"],
  /** A reviewer signs only where the policy names them, and never a grant. */
  "sign promotions": ["reviewer"],
  "record board results": ["evaluator"],
  "sign evaluators or review traces": ["reviewer"],
  "keep the register of failure modes": ["reviewer", "evaluator"],
  "verify the ledger": ["auditor"],
  administer: [],
} satisfies Record<string, Role[]>;

export type Permission = keyof typeof ALLOWED;

export function rolesFor(permission: Permission | null): Role[] {
  return permission === null ? [...ROLES] : [...ALLOWED[permission], "admin"];
}

export function maySee(identity: Identity, agent: string): boolean {
  return identity.agents?.includes(agent) ?? true;
}

/** With `agent`, the identity must also cover that agent. Null stands for every agent. */
export function authorize(identity: Identity, permission: Permission, agent?: string | null): void {
  const roles: Role[] = ALLOWED[permission];
  if (identity.role !== "admin" && !roles.includes(identity.role)) {
    throw new RungsError("forbidden", `The ${identity.role} role may not ${permission}.`);
  }
  if (agent === undefined || (agent === null ? !identity.agents : maySee(identity, agent))) return;
  throw new RungsError("forbidden", `${identity.name} may act only on ${identity.agents?.join(", ")}.`);
}

/** Keeps a list to the agents that the identity covers. The table needs an `agent` column. */
export function visibleTo({ agents }: Identity): Filter {
  return agents && [`agent IN (${agents.map(() => "?").join()})`, ...agents];
}
