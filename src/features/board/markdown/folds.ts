import { type Block, bullets, code, sentence, table } from "../../../documents/markdown.js";
import { groupBy } from "../lists.js";
import {
  type ActionBoard,
  type BoardReport,
  type Paired,
  RECORDS,
  type SystemBoard,
  type TrialRef,
} from "../report.js";
import * as words from "../wording.js";

/** The details under the verdicts, each in a fold of its own. */

const { count, number } = words;

function change(paired: Paired): string[] {
  const moved = ({ baseline, value, difference: { low, high } }: Paired["pass_hat_1"]): string =>
    `${words.percent(baseline)} → ${words.percent(value)} (${words.points(low)} to ${words.points(high)} points)`;
  if (paired.tasks === 0) return [words.describeChange(paired), words.NOT_MEASURED, words.NOT_MEASURED];
  const split = `${number(paired.better.length)} better, ${number(paired.worse.length)} worse of ${count(paired.tasks, "task")}`;
  const repeated = paired.k > 1 ? `pass^${paired.k}: ${moved(paired.pass_hat_k)}` : words.NOT_MEASURED;
  return [`${words.describeChange(paired)}: ${split}, ${words.pValue(paired.p)}`, moved(paired.pass_hat_1), repeated];
}

type Fold = [title: string, block: Block];
export type RowsOf = (columns: string[], noun: string, rows: (system: SystemBoard) => string[][]) => Block;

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

function some<T>(items: T[], show: (item: T) => string, most = 8): string {
  const shown = items.slice(0, most).map((item) => show(item));
  return [...shown, ...(items.length > shown.length ? [`and ${number(items.length - shown.length)} more`] : [])].join(
    ", ",
  );
}

/** They name tasks, or quote text that may. */
function taskFolds(bySystem: RowsOf): Fold[] {
  const traces = (failed: TrialRef[]): string =>
    some(
      [...groupBy(failed, ({ task }) => [task])],
      ([task, refs]) => `${code(task)} (${some(refs, ({ trial }) => code(trial, 24))})`,
    );
  const ungated = bySystem(["Action", "Task", "Trial", "Step", "Tool", "Why"], "call", ({ actions }) =>
    actions.flatMap(({ action, ungated_calls }) =>
      ungated_calls.map(({ task, trial, step, tool, reason }) => [
        code(action),
        code(task),
        code(trial),
        number(step + 1),
        code(tool),
        sentence(reason),
      ]),
    ),
  );
  const failed = bySystem(["Action", "Task (trials)"], "action", ({ actions }) =>
    actions.filter((action) => action.failed.length > 0).map((action) => [code(action.action), traces(action.failed)]),
  );
  const short = bySystem(["Trials", "Tasks"], "row", ({ overall }) =>
    [
      ...groupBy(
        overall.short.toSorted((a, b) => a.trials - b.trials),
        ({ trials }) => [number(trials)],
      ),
    ].map(([trials, tasks]) => [trials, some(tasks, ({ task }) => code(task), 50)]),
  );
  return [
    ["Ungated calls", ungated],
    ["Failed traces to read", failed],
    ["Tasks with too few trials", short],
  ];
}

export function foldsOf({ holdout, warnings, files }: BoardReport, bySystem: RowsOf): Fold[] {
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
