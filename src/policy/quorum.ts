import type { Quorum } from "../api/common.js";

export function isEligible(quorum: Quorum | undefined, name: string): boolean {
  return quorum?.names?.includes(name) ?? true;
}

/** Those of the people who count towards it, each once. */
export function countedIn(quorum: Quorum | undefined, people: readonly string[]): string[] {
  const eligible = people.filter((name) => isEligible(quorum, name));
  return eligible.filter((name, index) => eligible.findIndex((other) => samePerson(name, other)) === index);
}

/** Where a rule wants two people, a second spelling of one name must not pass for the second. */
export function samePerson(one: string, other: string): boolean {
  return foldedName(one) === foldedName(other);
}

export function foldedName(name: string): string {
  return name.normalize("NFKC").toLowerCase().replaceAll(/\s+/g, "");
}

/** How many more must agree. Without a quorum, one person is enough. */
export function stillNeeded(quorum: Quorum | undefined, people: readonly string[]): number {
  return Math.max(0, (quorum?.count ?? 1) - countedIn(quorum, people).length);
}
