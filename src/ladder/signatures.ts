import type { Rung } from "../api/common.js";
import { DAY_MS } from "./cycles.js";

export interface Signature {
  by: string;
  time: number;
  to: Rung;
  grant: boolean;
}

export function inForce(signatures: readonly Signature[], now: number): Signature[] {
  return signatures.filter(({ time }) => now < time + 7 * DAY_MS);
}

/** Who has signed for exactly this promotion. Signing for what was earned is no consent to a grant. */
export function signersOf(
  signatures: readonly Signature[],
  { to, grant }: Pick<Signature, "to" | "grant">,
  now: number,
): string[] {
  return inForce(signatures, now)
    .filter((each) => each.to === to && each.grant === grant)
    .map(({ by }) => by);
}

/** A person's latest signature takes the place of their earlier one. */
export function withSignature(signatures: readonly Signature[], { by, time, to, grant }: Signature): Signature[] {
  return [...signatures.filter((each) => each.by !== by), { by, time, to, grant }];
}
