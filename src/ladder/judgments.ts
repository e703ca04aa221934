import type { DecisionJudgment } from "../api/decisions.js";
import { MARK, type Mark } from "./marks.js";

export type Source = DecisionJudgment["source"];

/** The latest word from each source on one call: true is good. */
export type Judgments = Partial<Record<Source, boolean>>;

export type Assessment = "unjudged" | "good" | "bad" | "bad_by_rule" | "withdrawn";

/**
 * What the judgments of one call come to. A broken rule, an edit and a rejection are facts that no later outcome
 * undoes. Otherwise a person's outcome overrules a judge's, and either overrules an approval. A `missed` call was
 * never made, so it cannot be good: saying so only takes the complaint back.
 */
export function assess(judgments: Judgments, missed: boolean): Assessment {
  const outcome = both(judgments.person, judgments.run_person) ?? both(judgments.judge, judgments.run_judge);
  const good = judgments.review === false ? false : (outcome ?? judgments.review);
  if (good === undefined) return judgments.rule === false ? "bad_by_rule" : "unjudged";
  if (good && missed) return "withdrawn";
  return good && judgments.rule !== false ? "good" : "bad";
}

function both(onCall: boolean | undefined, onRun: boolean | undefined): boolean | undefined {
  if (onCall === false || onRun === false) return false;
  return onCall ?? onRun;
}

/** How many calls of a group have each assessment. */
export type Group = Record<Assessment, number>;

export const EMPTY_GROUP: Group = { unjudged: 0, good: 0, bad: 0, bad_by_rule: 0, withdrawn: 0 };

export function withCall(group: Group): Group {
  return { ...group, unjudged: group.unjudged + 1 };
}

export function withReassessment(group: Group, was: Assessment, now: Assessment): Group {
  const next = { ...group };
  next[was]--;
  next[now]++;
  return next;
}

/** A group is bad if any call is, and good only once every call is. */
export function assessGroup(group: Group): Assessment {
  if (group.bad > 0) return "bad";
  if (group.bad_by_rule > 0) return "bad_by_rule";
  if (group.unjudged !== 0) return "unjudged";
  if (group.good > 0) return "good";
  return group.withdrawn > 0 ? "withdrawn" : "unjudged";
}

export function isBadAssessment(assessment: Assessment): boolean {
  return assessment === "bad" || assessment === "bad_by_rule";
}

export function isBadGroup(group: Group): boolean {
  return isBadAssessment(assessGroup(group));
}

export function markFor(group: Group, settled: boolean): Mark {
  const marks = {
    unjudged: MARK.unjudged,
    good: settled ? MARK.good : MARK.settling,
    bad: MARK.bad,
    bad_by_rule: MARK.badByRule,
    withdrawn: MARK.withdrawn,
  };
  return marks[assessGroup(group)];
}
