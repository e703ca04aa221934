import type { Quorum } from "../api/common.js";

export function isEligible(quorum: Quorum | undefined, name: string): boolean {
  return quorum?.names?.includes(name) ?? true;
}

/** Those of the people who count towards it, each once. */
export function countedIn(quorum: Quorum | undefined, people: readonly string[]): string[] {
  return [...new Set(people)].filter((name) => isEligible(quorum, name));
}

/** How many more must agree. Without a quorum, one person is enough. */
export function stillNeeded(quorum: Quorum | undefined, people: readonly string[]): number {
  return Math.max(0, (quorum?.count ?? 1) - countedIn(quorum, people).length);
}
