import { name } from "../../core/input.js";

export type Claims = Record<string, unknown>;

/** A claim's name may itself hold dots, as a URL does. Otherwise dots lead into objects. */
function claimAt(claims: Claims, path: string): unknown {
  const step = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Claims)[key] : undefined;
  return step(claims, path) ?? path.split(".").reduce(step, claims);
}

/** Null unless the claim can be trusted as a name. Users often type their own address, so it must have been verified. */
export function nameIn(claims: Claims, claim: string): string | null {
  const { data } = name.safeParse(claimAt(claims, claim));
  if (data === undefined) return null;
  const verified = claims.email_verified === true || claims.email_verified === "true";
  return claim !== "email" || (verified && data.includes("@")) ? data : null;
}

/** Null when the claim is absent. One group may stand without a list. */
export function groupsIn(claims: Claims, claim: string): string[] | null {
  const groups = claimAt(claims, claim);
  return groups === undefined ? null : [groups].flat().filter((group) => typeof group === "string");
}
