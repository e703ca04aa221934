import { ORIGINS, type Origin } from "../../features/evals/doctor/casebook.js";
import type { Marked } from "../../features/evals/doctor/mark.js";
import type { Rerun, Shelf } from "../../features/evals/doctor/rerun.js";
import type { Treatment } from "../../features/evals/doctor/treat.js";
import { fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, someOf } from "../terminal/words.js";

const STATUSES: Record<Treatment["status"], Text> = {
  filed: toned("green", "filed"),
  already_filed: "was filed before",
  under_way: "is being filed already",
  not_filed: toned("red", "NOT filed"),
};

const linesOf = (text: string | null | undefined): string[] => (text ? text.trimEnd().split("\n") : []);

export function initView({ file, casebook, policy }: { file: string; casebook: string; policy: string }): Text[] {
  return paragraphs(
    [
      `Wrote ${file}, and synthetic cases in ${casebook}.`,
      "Merge these lines into the policy, then run `rungs apply`:",
    ],
    linesOf(policy),
  );
}

export function treatmentView(treatment: Treatment): Text[] {
  const { failure, status, reason, diagnosis, undiagnosed, decision, issue, diff } = treatment;
  const mark = decision ? `${decision} --right (or --wrong --cause CAUSE)` : `${failure.id} --cause CAUSE`;
  return [
    [toned("bold", "doctor: "), `${failure.id} `, STATUSES[status]],
    ...fields([
      ["failure", failure.summary],
      ["why not", reason],
      ["cause", diagnosis ? `${diagnosis.cause} (confidence ${diagnosis.confidence})` : undiagnosed],
      ["evidence", ...(diagnosis?.evidence ?? [])],
      ["next", ...linesOf(diagnosis?.next_step)],
      ["issue", issue],
      ["mark it", `rungs doctor mark ${mark}`],
    ]),
    ...(diff ? ["Proposed, and not applied:", ...linesOf(diff)] : []),
  ];
}

export function wakeView(failures: Treatment[]): Text[] {
  return failures.length > 0 ? paragraphs(...failures.map(treatmentView)) : ["No new operational failure."];
}

export function markedView({ failure, decision, right, cause, case: path }: Marked): Text[] {
  const judged = decision
    ? `Marked ${decision} ${right ? "right" : "wrong"}.`
    : `${failure} had no diagnosis to judge.`;
  return [`${judged} Its cause, ${cause}, is in ${path}.`];
}

export function rerunView(rerun: Rerun): Text[] {
  return paragraphs(
    [`${rerun.version}, ${count(rerun.runs, "run")} of each case. None of this counts on the ladder.`],
    ...ORIGINS.map((origin) => shelfView(origin, rerun[origin])),
    rerun.faults.map((fault) => [toned("red", "no answer: "), fault]),
  );
}

function shelfView(origin: Origin, { cases, right, answered, unanswered, unmarked, flickers }: Shelf): Text[] {
  const heading = [toned("bold", origin), `: ${count(cases.length, "case")}`];
  if (cases.length === 0) return [heading];
  const accuracy = `${right} of ${count(answered, "answer")} right (${Math.floor((100 * right) / answered)}%)`;
  const missed = cases.filter(({ cause, answers }) => cause !== null && answers.some((answer) => answer !== cause));
  const rows = missed.map(({ name, cause, answers }) => ({ cells: [name, cause ?? "", tallied(answers)] }));
  const pairs = flickers.map(({ causes, cases: names }) => `${causes.join(" / ")}, in ${someOf(names)}`);
  return [
    heading,
    ...fields([
      ["accuracy", answered > 0 ? accuracy : "not measured"],
      ["unmarked", unmarked > 0 ? `${count(unmarked, "case")}, left out of the accuracy` : null],
      ["no answer", unanswered > 0 ? count(unanswered, "run") : null],
      ["flicker", ...pairs, pairs.length === 0 && cases.some(({ answers }) => answers.length > 1) ? "none" : null],
    ]),
    ...(rows.length > 0 ? ["", ...table(["CASE", "CAUSE", "ANSWERS"], rows)] : []),
  ];
}

function tallied(answers: string[]): string {
  return [...new Set(answers)]
    .map((cause) => `${cause} ×${answers.filter((each) => each === cause).length}`)
    .join(", ");
}
