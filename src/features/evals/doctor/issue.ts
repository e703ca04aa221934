import { showUnseen } from "../../../api/unseen.js";
import type { Diagnosis, RealCase } from "./casebook.js";
import { head, tail } from "./context.js";

/** What is filed. A webhook gets it as it is. */
export interface Finding {
  failure: RealCase["failure"] & { time: string; summary: string };
  /** Null when the model gave none, and `undiagnosed` then says why. */
  diagnosis: Diagnosis | null;
  undiagnosed: string | null;
  /** The call to mark right or wrong. */
  decision: string | null;
  diff: string | null;
}

/** Five such blocks stay under GitHub's 65,536 characters. */
const BLOCK_CHARACTERS = 12_000;
const LOG_CHARACTERS = 2000;

/** It counts only at the very start of a body, where no log can put it. */
export const markerOf = (failure: string): string => `<!-- rungs-doctor ${failure} -->`;

export function issueOf(finding: Finding, context: RealCase["context"]): { title: string; body: string } {
  const { failure, diagnosis, undiagnosed, decision, diff } = finding;
  const blocks = [markerOf(failure.id), "### Failure", literal(`${failure.summary}\n${failure.time}`)];
  if (diagnosis) {
    const { cause, confidence, evidence, next_step } = diagnosis;
    blocks.push("### Diagnosis, by a model", literal(`cause: ${cause}\nconfidence: ${confidence}\nnext: ${next_step}`));
    if (evidence.length > 0) blocks.push("### Evidence", literal(evidence.join("\n")));
  } else {
    const log = context.stderr ?? context.stdout ?? context.cycle;
    blocks.push("### Not diagnosed", literal(undiagnosed ?? ""));
    if (log) blocks.push("### End of the log", literal(tail(log, LOG_CHARACTERS)));
  }
  if (diff) blocks.push("### Proposed diff", "It has not been applied or tested.", literal(diff));
  const mark = `rungs doctor mark ${decision ?? failure.id}`;
  const marks = decision ? `${mark} --right\n${mark} --wrong --cause CAUSE` : `${mark} --cause CAUSE`;
  blocks.push("### Once the cause is known", literal(marks));
  const word = (text: string): string =>
    text
      .replace(/[^\p{L}\p{N}_.-]+/gu, "-")
      .slice(0, 80)
      .toWellFormed();
  const title = `${word(failure.stage)} failed: ${word(diagnosis?.cause ?? "undiagnosed")}`;
  return { title, body: blocks.join("\n\n") };
}

/** An indented block has no fence to break out of, and no line that GitLab could take for a quick action. */
function literal(text: string): string {
  const indent = (lines: string): string => lines.replace(/^ {0,4}/gm, "    ");
  const seen = showUnseen(text.replace(/\n$/, ""), { "\n": "\n", "\t": "\t" }).replace(/^/gm, "    ");
  return indent(head(seen, BLOCK_CHARACTERS));
}
