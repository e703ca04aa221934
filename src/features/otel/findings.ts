import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { name, parseInput } from "../../core/input.js";
import { type Finding, isSameQuestion } from "./module.js";
import { type TracedEvent, textIn } from "./records.js";

export const EVALUATION = "gen_ai.evaluation.result";
const MAX_EXPLANATION = 2000;
const CLOCK_TOLERANCE_MS = 5 * 60_000;

/** Not yes, no, true or false, and no bare score: "hallucination: yes" and "toxicity: 1" are bad news. */
const GOOD = /^(pass(ed)?|good|correct|success)$/;
const BAD = /^(fail(ed|ure)?|bad|incorrect|critical)$/;

export interface Explained {
  finding: Finding;
  explanation?: string;
}

export function findingOf({ attributes, time }: TracedEvent, identity: Identity, now: number): Explained {
  const refuse = (fault: string): never => {
    throw new RungsError("invalid_input", `An evaluation ${fault}.`);
  };
  if (textIn(attributes, "error.type") !== null) refuse("ended in an error, so it judges nothing");
  const label = textIn(attributes, "gen_ai.evaluation.score.label")?.trim().toLowerCase() ?? "";
  if (!GOOD.test(label) && !BAD.test(label)) refuse("needs gen_ai.evaluation.score.label to be pass, fail or critical");
  if (time === null) return refuse("has no time");
  // No correction could ever be later than it.
  if (time > now + CLOCK_TOLERANCE_MS) refuse("is dated more than 5 minutes from now");
  const score = attributes["gen_ai.evaluation.score.value"];
  const explanation = textIn(attributes, "gen_ai.evaluation.explanation")?.slice(0, MAX_EXPLANATION);
  return {
    finding: {
      by: identity.name,
      name: parseInput(name, attributes["gen_ai.evaluation.name"], "gen_ai.evaluation.name"),
      good: GOOD.test(label),
      critical: label === "critical",
      score: typeof score === "number" && Number.isFinite(score) ? score : null,
      at: time,
      agents: identity.agents ?? null,
    },
    explanation: explanation?.toWellFormed().replaceAll("\0", "\uFFFD"),
  };
}

const severity = ({ good, critical }: Finding): number => Number(!good) + Number(critical);

/** The later finding stands, and of two at one time the worse, so that neither a retry nor their order can matter. */
export function isNews(finding: Finding, known: readonly Finding[]): boolean {
  const before = known.find((each) => isSameQuestion(each, finding));
  return !before || finding.at > before.at || (finding.at === before.at && severity(finding) > severity(before));
}
