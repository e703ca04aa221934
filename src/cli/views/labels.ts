import type { Basis, Quorum, Rung } from "../../api/common.js";
import type { DecisionState } from "../../api/decisions.js";
import type { Tally } from "../../api/standings.js";
import { type Text, type Tone, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";

export const UNPROTECTED = toned("red", "observe mode: unprotected");

const STATE_TONES: Record<DecisionState, Tone> = {
  shadowed: "cyan",
  held: "yellow",
  approved: "yellow",
  unknown: "yellow",
  released: "green",
  succeeded: "green",
  denied: "red",
  rejected: "red",
  failed: "red",
  missed: "red",
  expired: "dim",
  lapsed: "dim",
};

export function stateLabel(state: DecisionState): Text {
  return toned(STATE_TONES[state], state);
}

export function rungLabel(rung: Rung, basis: Basis): Text {
  return [rung, " ", toned(basis === "earned" ? "green" : "yellow", `(${basis})`)];
}

export function judgmentLabel(good: boolean, critical = false): Text {
  return good ? toned("green", "good") : toned("red", critical ? "critical" : "bad");
}

/** The version is left out where the agent has never named one. */
export function subject({ agent, action, version }: { agent: string; action: string; version: string }): string {
  return `${agent} ${action}${version === "default" ? "" : ` (version ${version})`}`;
}

export function tallyLabel({ total, good, bad }: Tally): string {
  return `${number(total)}: ${number(good)} good, ${number(bad)} bad, ${number(total - good - bad)} unjudged`;
}

export function because(reason: string | null): string {
  return reason === null ? "" : `: ${reason}`;
}

export function quorumLabel({ count, names }: Quorum): string {
  return names ? `${count} of ${names.join(", ")}` : `any ${count}`;
}
