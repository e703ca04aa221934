import type { Challenge, ChallengeStatus, PairCounts } from "../../src/api/challenges.js";
import type { Tone } from "../ui/badge.js";
import { number } from "./figures.js";

export const STATUSES: Record<ChallengeStatus, [label: string, tone: Tone]> = {
  open: ["Open", "accent"],
  ready: ["Ready to sign", "good"],
  won: ["Took over", "good"],
  withdrawn: ["Withdrawn", "plain"],
  void: ["Void", "warn"],
};

export function isOpen({ status }: Challenge): boolean {
  return status === "open" || status === "ready";
}

export function contest({ challenger, incumbent }: Challenge): string {
  return `${challenger} against ${incumbent}`;
}

/** A margin is a difference between two rates, which "5%" would leave in doubt. */
export function points(margin: number): string {
  return `${number(margin * 100)} percentage point${margin === 0.01 ? "" : "s"}`;
}

export function tally({ wins, losses, both_good, both_bad }: PairCounts): string {
  return `${number(wins)} won, ${number(losses)} lost, ${number(both_good + both_bad)} tied`;
}
