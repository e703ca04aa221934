import { showUnseen } from "../../api/unseen.js";
import * as words from "./html/wording.js";
import { type ActionBoard, type BoardReport, type Paired, RECORDS, type SystemBoard, type TrialRef } from "./report.js";

const { count, number } = words;

/** GitHub takes 65,536 characters. Counting bytes is safe however it counts them, and leaves room for a caller's line. */
const MAX_BYTES = 64_000;
const MAX_VERDICT_BYTES = 44_000;
const MAX_FOLD_BYTES = 6_000;
/** Enough for the line that says what was left out. */
const NOTICE_BYTES = 200;

/**
 * GitHub finds mentions and references after it has undone backslashes and entities, so only a code span keeps text
 * as text. Parsers disagree on a backslash before a pipe in a table, so that one is spelled out.
 */
function code(text: string, most = 80): string {
  const seen = showUnseen(words.clipped(text, most)).replaceAll("\\|", "\\u005c|");
  const longest = Math.max(0, ...(seen.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return seen.trim() === "" ? "(blank)" : `${fence}${space}${seen}${space}${fence}`;
}

/** A sentence that may quote a file. It goes without a code span only if it is all plain words. */
function sentence(text: string): string {
  const plain =
    /^[a-z]/i.test(text) && text.split(" ").every((word) => /^\(?([a-z']+|(pass\^)?[\d.,]+%?)\)?[.,:;]?$/i.test(word));
  return plain ? words.clipped(text, 300) : code(text, 300);
}

/** Lines under a heading that stays, of which the last may be left out. */
interface Block {
  head: string[];
  lines: string[];
  noun: string;
}

function table(columns: string[], rows: string[][], noun: string): Block {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return { head: [line(columns), line(columns.map(() => "---"))], lines: rows.map(line), noun };
}

function bullets(items: string[], noun: string): Block {
  return { head: [], lines: items.map((item) => `- ${item}`), noun };
}

function fitted({ head, lines, noun }: Block, bytes: number): string {
  let room = bytes - NOTICE_BYTES - Buffer.byteLength(head.join("\n"));
  const over = lines.findIndex((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room < 0;
  });
  if (over === -1) return [...head, ...lines].join("\n");
  const notice = `Left out: ${number(lines.length - over)} of ${count(lines.length, noun)}. \`--json\` has them all.`;
  return [...head, ...lines.slice(0, over), "", notice].join("\n");
}

function why({ causes, ungated }: ActionBoard): string {
  const reasons = causes.length > 0 ? causes.map(({ message }) => message) : ["Meets the rule."];
  return [...reasons.map(sentence), ...(ungated === null ? ["Rests on reliability alone."] : [])].join(" ");
}

function change(paired: Paired): string[] {
  const moved = ({ baseline, value, difference: { low, high } }: Paired["pass_hat_1"]): string =>
    `${words.percent(baseline)} → ${words.percent(value)} (${words.points(low)} to ${words.points(high)} points)`;
  if (paired.tasks === 0) return [words.describeChange(paired), words.NOT_MEASURED, words.NOT_MEASURED];
  const split = `${number(paired.better.length)} better, ${number(paired.worse.length)} worse of ${count(paired.tasks, "task")}`;
  const repeated = paired.k > 1 ? `pass^${paired.k}: ${moved(paired.pass_hat_k)}` : words.NOT_MEASURED;
  return [`${words.describeChange(paired)}: ${split}, ${words.pValue(paired.p)}`, moved(paired.pass_hat_1), repeated];
}

type Fold = [title: string, block: Block];
type RowsOf = (columns: string[], noun: string, rows: (system: SystemBoard) => string[][]) => Block;

/** They hold only figures and the names of systems, actions and severities. */
function figureFolds(bySystem: RowsOf): Fold[] {
  const atK = (figures: Pick<ActionBoard, "pass_hat_k" | "pass_at_k">, most: number): string[] => {
    const k = words.reachedK(figures, most);
    const [once, always, ever] = [figures.pass_hat_k[1], figures.pass_hat_k[k], figures.pass_at_k[k]].map(
      words.estimated,
    );
    return [
      once as string,
      ...(k > 1 ? [`pass^${k}: ${always}`, `pass@${k}: ${ever}`] : [words.NOT_MEASURED, words.NOT_MEASURED]),
    ];
  };
  const rates = ["Trials", "One try passes", "Every try passes", "Any try passes"];
  const reliability = bySystem(["Action", ...rates], "row", ({ actions, overall }) => [
    ...(actions.length > 1 ? [["All tasks", words.passed(overall), ...atK(overall, actions[0]?.figures.k ?? 1)]] : []),
    ...actions.map((action) => [code(action.action), words.passed(action), ...atK(action, action.figures.k)]),
  ]);
  const severity = bySystem(["Action", "Severity", ...rates], "row", ({ actions }) =>
    actions.flatMap(({ action, by_severity, figures }) =>
      by_severity.map((group) => [code(action), code(group.severity), words.passed(group), ...atK(group, figures.k)]),
    ),
  );
  const governance = bySystem(
    ["Action", "Owner", "Rollback path", ...Object.values(words.RECORD_NAMES)],
    "action",
    ({ actions }) =>
      actions.map(({ action, governance: { owner, rollback, carries } }) => [
        code(action),
        ...[owner, rollback].map((text) => (text ? code(text) : "none")),
        ...RECORDS.map((record) => `${number(carries[record].count)} of ${number(carries[record].of)}`),
      ]),
  );
  const baseline = bySystem(
    ["Action", "Baseline", "Change", "One try passes", "Every try passes"],
    "row",
    ({ comparison }) =>
      comparison
        ? [
            ["All tasks", code(comparison.baseline), ...change(comparison.overall)],
            ...comparison.actions.map((paired) => [code(paired.action), code(comparison.baseline), ...change(paired)]),
          ]
        : [],
  );
  const risks = bySystem(["Depends on", "Actions"], "risk", ({ correlated }) =>
    correlated.map(({ depends_on, actions }) => [code(depends_on), some(actions, code)]),
  );
  const unmeasured = bySystem(["Action", "Why"], "action", ({ actions }) =>
    actions.flatMap(({ action, not_measured }) => (not_measured ? [[code(action), sentence(not_measured)]] : [])),
  );
  return [
    ["Against the baseline, on the tasks that both ran", baseline],
    ["Capability and reliability, with 95% intervals", reliability],
    ["Reliability by severity", severity],
    ["Where ungated calls were not measured", unmeasured],
    ["Governance readiness", governance],
    ["Correlated risks", risks],
    [
      "Actions that no task tested",
      bySystem(["Action"], "action", ({ untested }) => untested.map((action) => [code(action)])),
    ],
  ];
}

function some<T>(items: T[], show: (item: T) => string): string {
  const shown = items.slice(0, 8).map((item) => show(item));
  return [...shown, ...(items.length > shown.length ? [`and ${number(items.length - shown.length)} more`] : [])].join(
    ", ",
  );
}

/** They name tasks, or quote text that may. */
function taskFolds(bySystem: RowsOf): Fold[] {
  const trial = (ref: TrialRef): string => `${code(ref.task)} trial ${code(ref.trial)}`;
  const ungated = bySystem(["Action", "Task", "Tool", "Why"], "call", ({ actions }) =>
    actions.flatMap(({ action, ungated_calls }) =>
      ungated_calls.map((call) => [code(action), trial(call), code(call.tool), sentence(call.reason)]),
    ),
  );
  const failed = bySystem(["Action", "Tasks"], "action", ({ actions }) =>
    actions
      .filter((action) => action.failed.length > 0)
      .map((action) => [code(action.action), some(action.failed, trial)]),
  );
  const short = bySystem(["Task", "Trials"], "task", ({ overall }) =>
    overall.short.map(({ task, trials }) => [code(task), number(trials)]),
  );
  return [
    ["Ungated calls", ungated],
    ["Failed traces to read", failed],
    ["Tasks with too few trials", short],
  ];
}

function foldsOf({ holdout, warnings, files }: BoardReport, bySystem: RowsOf): Fold[] {
  // Some runners write a file for each task, and name it so.
  const rows = files.map((file, at) => [
    holdout ? number(at + 1) : code(file.file, 160),
    code(file.format),
    number(file.trials),
    code(file.sha256),
  ]);
  const sources: Fold = ["Files", table(["File", "Format", "Trials", "SHA-256"], rows, "file")];
  if (holdout) return [...figureFolds(bySystem), sources];
  const warned: Fold = [count(warnings.length, "warning"), bullets(warnings.map(sentence), "warning")];
  return [warned, ...taskFolds(bySystem), ...figureFolds(bySystem), sources];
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
export function boardMarkdown(report: BoardReport): string {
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
    ["Action", "Verdict", "Trials that count", "Ungated calls", "Why"],
    "verdict",
    ({ actions }) =>
      words
        .heldFirst(actions)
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
