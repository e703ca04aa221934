import type { Reviewer } from "../../api/oversight.js";
import { paragraphs, type Row, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, seconds, shellWord, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function reviewersView(reviewers: Reviewer[]): Text[] {
  if (reviewers.length === 0) return ["Nobody has answered a held call yet. `rungs review` shows those that wait."];
  return paragraphs(
    table(["NAME", "REVIEWS", "APPROVED", "MEDIAN", "QUICK", "OVERRULED", "LAST DAY"], reviewers.map(rowOf)),
    wrap(toned("dim", "Figures are for the last 30 days.")),
  );
}

function rowOf(reviewer: Reviewer): Row {
  const { name, reviews, approved, median_seconds, quick, overruled, load, canaries, flag } = reviewer;
  const notes: Text[] = [];
  if (canaries.answered > 0)
    notes.push(`Canaries: let ${number(canaries.passed)} of ${number(canaries.answered)} through`);
  if (flag) {
    notes.push(
      [toned("red", `Flagged at ${time(flag.time)}`), `: ${flag.message}`],
      `${count(flag.uncounted, "approval")} since then did not count. To check their work: ${toJudge(name)}`,
      `Then another admin runs: rungs reviewers audit ${shellWord(name)} --reason TEXT`,
    );
  }
  return {
    cells: [
      flag ? toned("red", name) : name,
      number(reviews),
      reviews === 0 ? "-" : `${Math.round((100 * approved) / reviews)}%`,
      median_seconds === null ? "-" : seconds(median_seconds),
      ...[quick, overruled, load.last_day].map((each) => number(each)),
    ],
    notes,
  };
}

export function auditedView({ name }: Reviewer): Text[] {
  return wrap(
    `Cleared the flag of ${name}, whose approvals count from now on. ` +
      `The earlier ones stay unjudged until someone else judges them: ${toJudge(name)}`,
  );
}

function toJudge(name: string): string {
  return `rungs decisions --reviewer ${shellWord(name)} --awaiting`;
}
