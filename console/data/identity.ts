import { createContext, use } from "react";
import type { Identity } from "../../src/api/common.js";
import { type Permission, permits } from "../../src/api/permissions.js";
import type { Standing } from "../../src/api/standings.js";

export const IdentityContext = createContext<Identity>({ name: "", role: "auditor" });

export function useIdentity(): Identity {
  return use(IdentityContext);
}

export function maySign({ name, role }: Identity, { signers }: Standing): boolean {
  return signers?.names ? signers.names.includes(name) && permits(role, "sign promotions") : role === "admin";
}

/** The server decides. This only keeps the console from offering what it would refuse. */
export function useMay(permission: Permission): boolean {
  return permits(useIdentity().role, permission);
}
