import { ROLES, type Role } from "./common.js";

/** Who may do what, besides an admin, who may do all of it. Narrowing authority takes less than widening it. */
const ALLOWED = {
  "put calls to the gate": ["agent"],
  "read evidence": ["reviewer", "evaluator", "auditor"],
  "answer or settle calls": ["reviewer"],
  /** A reviewer reads only their own. */
  "read reviewers' figures": ["reviewer", "auditor"],
  "record outcomes": ["reviewer", "evaluator"],
  /** A touch only ever counts against the agent, so it may report its own. */
  "record touches": ["agent", "reviewer", "evaluator"],
  "stop or demote": ["reviewer"],
  /** A reviewer signs only where the policy names them, and never a grant. */
  "sign promotions": ["reviewer"],
  "record board results": ["evaluator"],
  "sign evaluators or review traces": ["reviewer"],
  "keep the register of failure modes": ["reviewer", "evaluator"],
  "run evals": ["evaluator"],
  "label items": ["reviewer"],
  "verify the ledger": ["auditor"],
  administer: [],
} satisfies Record<string, Role[]>;

export type Permission = keyof typeof ALLOWED;

export function rolesFor(permission: Permission | null): Role[] {
  return permission === null ? [...ROLES] : [...ALLOWED[permission], "admin"];
}

export function permits(role: Role, permission: Permission): boolean {
  const roles: Role[] = ALLOWED[permission];
  return role === "admin" || roles.includes(role);
}
