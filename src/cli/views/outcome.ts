import type { Decision, DecisionJudgment } from "../../api/decisions.js";
import type { Text } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { because, judgmentLabel } from "./labels.js";

export function judgedView({ id, tool, evidence }: Decision): Text[] {
  const given = evidence?.judgments.findLast(({ source }) => source === "person" || source === "judge");
  if (evidence === undefined || given === undefined) return [`Judged ${id}.`];
  const lines: Text[] = [
    [`Judged ${id} (${tool}) `, judgmentLabel(given.good, given.critical), because(given.reason) || "."],
  ];
  if (evidence.good !== null && evidence.good !== given.good) {
    lines.push(["The call still counts as ", judgmentLabel(evidence.good), `: \`rungs decisions ${id}\` shows why.`]);
  }
  if (given.critical) lines.push("Every version of the action is now capped at advisory.");
  else if (!evidence.picked) lines.push("The gate did not pick this call, so it does not enter the success rate.");
  return lines.flatMap((line) => wrap(line));
}

/** Null unless a good outcome has just taken the place of a bad one. */
export function reversal(before: Decision, after: Decision): string | null {
  const outcomeOf = ({ evidence }: Decision): DecisionJudgment | undefined =>
    evidence?.judgments.find(({ source }) => source === "person") ??
    evidence?.judgments.find(({ source }) => source === "judge");
  const earlier = outcomeOf(before);
  if (earlier === undefined || earlier.good || !outcomeOf(after)?.good) return null;
  const { critical, by, time: at, reason } = earlier;
  const what = `the ${critical ? "critical" : "bad"} outcome that ${by} gave at ${time(at)}${reason ? ` (${reason})` : ""}`;
  return `This replaces ${what}. It does not undo a demotion.`;
}
