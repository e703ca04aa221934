import { createContext, use } from "react";
import type { Identity } from "../../src/api/common.js";
import { type Permission, permits } from "../../src/api/permissions.js";

export const IdentityContext = createContext<Identity>({ name: "", role: "auditor" });

export function useIdentity(): Identity {
  return use(IdentityContext);
}

/** The server decides. This only keeps the console from offering what it would refuse. */
export function useMay(permission: Permission): boolean {
  return permits(useIdentity().role, permission);
}
