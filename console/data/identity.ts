import { createContext, use } from "react";
import type { Identity, Role } from "../../src/api/common.js";

export const IdentityContext = createContext<Identity>({ name: "", role: "auditor" });

/** Who may, besides an admin. The server decides; this only keeps the console from offering what it would refuse. */
const ALLOWED = {
  answer: ["reviewer"],
  judge: ["reviewer", "evaluator"],
  lower: ["reviewer"],
  administer: [],
} satisfies Record<string, Role[]>;

export type Ability = keyof typeof ALLOWED;

export function useIdentity(): Identity {
  return use(IdentityContext);
}

export function useMay(ability: Ability): boolean {
  const { role } = useIdentity();
  return role === "admin" || ALLOWED[ability].some((each) => each === role);
}
