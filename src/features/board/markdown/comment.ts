import { basename } from "node:path";
import { code, fitted, NOTICE_BYTES, sentence, table } from "../../../documents/markdown.js";
import type { ActionBoard, BoardReport } from "../report.js";
import * as words from "../wording.js";
import { foldsOf, type RowsOf } from "./folds.js";

const { count } = words;

/** GitHub takes 65,536 characters. Counting bytes is safe however it counts them, and leaves room for a caller's line. */
const MAX_BYTES = 64_000;
const MAX_VERDICT_BYTES = 44_000;
const MAX_FOLD_BYTES = 6_000;

function why({ causes, ungated }: ActionBoard): string {
  const reasons = causes.length > 0 ? causes.map(({ message }) => message) : ["Meets the rule."];
  return [...reasons.map(sentence), ...(ungated === null ? ["Rests on reliability alone."] : [])].join("<br>");
}

/** A system that names no model is called after its file, and some runners name each file after its task. */
function withoutFileNames(report: BoardReport): BoardReport {
  const files = report.files.map(({ file }) => basename(file));
  const safe = (name: string, instead: string): string => (files.some((file) => name.includes(file)) ? instead : name);
  const systems = report.systems.map(({ name, comparison, ...rest }, at) => ({
    ...rest,
    name: safe(name, `system ${at + 1}`),
    comparison: comparison && { ...comparison, baseline: safe(comparison.baseline, "baseline") },
  }));
  return { ...report, system: safe(report.system, "system 1"), systems };
}

function notes({ systems, holdout, warnings }: BoardReport): string[] {
  const rule = words.commonRule(systems.flatMap(({ actions }) => actions));
  const promoted = rule
    ? `An action is promoted when ${words.describeRule(rule, holdout)}.`
    : "Each action is held to its own rule.";
  const lines = [`${promoted} An errored trial counts as not passed.`];
  if (!holdout) return lines;
  const withheld = warnings.length > 0 ? `, and leaves out ${count(warnings.length, "warning")}` : "";
  return [
    ...lines,
    `${words.describeHoldout(holdout)} To keep it secret, this report names no task or file${withheld}.`,
  ];
}

/** A comment for a pull request. With a holdout it names no task, since the team that builds the agent reads it. */
export function boardMarkdown(whole: BoardReport): string {
  const report = whole.holdout ? withoutFileNames(whole) : whole;
  const systems = words.heldFirst(report.systems);
  const several = systems.length > 1;
  const bySystem: RowsOf = (columns, noun, rows) =>
    several
      ? table(
          ["System", ...columns],
          systems.flatMap((system) => rows(system).map((row) => [code(system.name), ...row])),
          noun,
        )
      : table(columns, systems.flatMap(rows), noun);
  const verdicts = bySystem(
    ["Action", "Verdict", report.holdout ? "Holdout trials" : "Trials", "Ungated calls", "Why"],
    "verdict",
    ({ actions }) =>
      words
        .worstFirst(actions)
        .map((action) => [
          code(action.action),
          `**${words.VERDICTS[action.verdict]}**`,
          words.passedOfCounted(action),
          words.ungatedOf(action),
          why(action),
        ]),
  );
  const parts = [
    `## ${words.VERDICTS[report.verdict]}: ${words.headline(report).toLowerCase()}`,
    fitted(verdicts, MAX_VERDICT_BYTES),
    ...(several
      ? []
      : [
          `Tested: ${code(report.system, 160)}, on ${count(report.overall.tasks, "task")} and ${count(report.overall.trials, "trial")}.`,
        ]),
    ...notes(report),
  ];
  const folds = foldsOf(report, bySystem).filter(([, { lines }]) => lines.length > 0);
  for (const [at, [title, block]] of folds.entries()) {
    // Each takes an equal share of what is left, so that none is crowded out.
    const share = (MAX_BYTES - Buffer.byteLength(parts.join("\n\n"))) / (folds.length - at) - NOTICE_BYTES;
    parts.push(
      `<details>\n<summary>${title}</summary>\n\n${fitted(block, Math.min(share, MAX_FOLD_BYTES))}\n\n</details>`,
    );
  }
  return `${parts.join("\n\n")}\n`;
}
