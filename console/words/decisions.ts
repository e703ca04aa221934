import type { Effect } from "../../src/api/common.js";
import type { Decision, DecisionState } from "../../src/api/decisions.js";
import type { Tone } from "../ui/badge.js";

export const STATES: Record<DecisionState, [label: string, tone: Tone]> = {
  shadowed: ["Shadowed", "plain"],
  denied: ["Denied", "bad"],
  held: ["Held", "warn"],
  approved: ["Approved", "accent"],
  rejected: ["Rejected", "bad"],
  expired: ["Expired", "plain"],
  lapsed: ["Lapsed", "plain"],
  released: ["Running", "accent"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  unknown: ["Unknown", "warn"],
  missed: ["Never made", "bad"],
};

export const EFFECTS: Record<Effect, [label: string, tone: Tone]> = {
  read: ["Reads only", "plain"],
  reversible: ["Can be undone", "plain"],
  irreversible: ["Cannot be undone", "warn"],
};

export function gist({ args, erased }: Decision): string {
  if (erased) return "erased";
  const line = Object.entries(args)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(", ");
  return shortened(line) || "no arguments";
}

/** For a line of a list, which leads to the whole. An ellipsis says when there is more. */
export function shortened(text: string): string {
  return text.length > 160 ? `${text.slice(0, 160).toWellFormed()}…` : text;
}

/** What became of a call that was waiting for an answer. Null while it still is. */
export function whatCameOf({ state, review, rule, reason }: Decision, reader: string): string | null {
  if (state === "held") return null;
  if (review?.inferred) return "This call was answered at the agent's own prompt.";
  if (review) {
    const did = review.answer === "reject" ? "rejected" : review.edited ? "edited and approved" : "approved";
    return `${review.by === reader ? "You" : review.by} ${did} this call${review.by === reader ? "" : " first"}.`;
  }
  return rule === "veto_passed" ? "Nobody stopped this call in time, so it went ahead." : reason;
}
