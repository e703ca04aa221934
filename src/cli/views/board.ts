import type { Estimate } from "../../api/board.js";
import { inOrder } from "../../features/board/named-tasks.js";
import type {
  ActionBoard,
  BoardReport,
  Carried,
  Holdout,
  Reliability,
  SystemBoard,
  TrialRef,
} from "../../features/board/report.js";
import { largestK, reachedK } from "../../features/board/wording.js";
import { fields, paragraphs, type Row, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, someOf, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { comparisonView } from "./board-comparison.js";
import { interval, rate } from "./board-figures.js";

const MOST_KS = 10;
const MOST_TASKS = 3;

export function boardView(report: BoardReport): Text[] {
  const { systems, holdout, warnings } = report;
  return paragraphs(
    ...systems.map((system) => systemView(system, holdout)),
    systems.length > 1 ? overviewOf(report) : [],
    warnings.flatMap((warning) => wrap([toned("yellow", "warning:"), " ", warning])),
  );
}

function overviewOf({ systems, models }: BoardReport): Text[] {
  const k = systems.reduce((most, system) => Math.max(most, largestK(system)), 1);
  const totals = models
    .filter((model) => model.systems.length > 1)
    .map(({ name, systems, overall }) => ({
      cells: [`${name}, over ${count(systems.length, "prompt")}`, "", ...rates(overall, k)],
    }));
  const rows = systems
    .toSorted((one, other) => inOrder(one.name, other.name))
    .map(({ name, verdict, overall }) => ({ cells: [name, verdictLabel(verdict), ...rates(overall, k)] }));
  return table(["SYSTEM", "VERDICT", "TASKS", "PASSED", "PASS^1", "PASS^K"], [...rows, ...totals]);
}

function systemView(board: SystemBoard, holdout: Holdout | null): Text[] {
  const { name, overall, actions, comparison } = board;
  const { tasks, trials, good, errored } = overall;
  const totals = `${count(tasks, "task")}, ${count(trials, "trial")}: ${number(good)} passed, ${number(trials - good - errored)} failed, ${number(errored)} errored.`;
  const held = actions.filter(({ verdict }) => verdict === "hold").length;
  return paragraphs(
    [toned("bold", name), totals, ...(holdout ? wrap(holdoutLine(board, holdout)) : [])],
    curveView(overall),
    overall.by_severity.length > 1 ? severityView(board) : [],
    table(
      ["ACTION", "VERDICT", "TASKS", "PASSED", "PASS^1", "PASS^K", "UNGATED"],
      actions.map((action) => actionRow(action, board.files.length > 1)),
    ),
    fields([
      ["Not measured", ...notMeasured(actions)],
      ["Too few trials", tooFew(overall)],
      ["No verdict", board.untested.length > 0 ? `No task calls or expects ${someOf(board.untested)}.` : null],
      ["Trials carry", carried(overall.carries)],
      ...readiness(board),
    ]),
    comparison ? comparisonView(comparison) : [],
    [
      [
        verdictLabel(board.verdict),
        `: ${number(actions.length - held)} of ${count(actions.length, "action")} may be promoted.`,
      ],
    ],
  );
}

function holdoutLine({ tasks }: SystemBoard, { key_id, to }: Holdout): string {
  if (key_id === null) return "The holdout was not drawn, since RUNGS_HOLDOUT_KEY is not set.";
  const drawn = count(tasks.filter(({ holdout }) => holdout).length, "task");
  return `Verdicts rest on a holdout of ${drawn}, until ${time(to)}. The tables count every task.`;
}

function curveView({ pass_hat_k, pass_at_k }: Reliability): Text[] {
  const ks = Object.keys(pass_hat_k);
  const shown = ks.length > MOST_KS ? [...ks.slice(0, MOST_KS - 1), ...ks.slice(-1)] : ks;
  const rows = shown.map((k) => {
    const [all, any] = [pass_hat_k[k], pass_at_k[k]] as [Estimate, Estimate];
    return {
      cells: [k, [rate(all.value), " ", interval(all)], [rate(any.value), " ", interval(any)], number(all.tasks)],
    };
  });
  return table(["K", "ALL K PASS (PASS^K, 95%)", "ANY PASSES (PASS@K, 95%)", "TASKS"], rows);
}

function severityView(board: SystemBoard): Text[] {
  const rows = board.overall.by_severity.map((group) => ({
    cells: [group.severity, ...rates(group, largestK(board))],
  }));
  return table(["SEVERITY", "TASKS", "PASSED", "PASS^1", "PASS^K"], rows);
}

function rates(
  { tasks, trials, good, errored, pass_hat_k }: Omit<Reliability, "short" | "by_severity">,
  wanted: number,
): Text[] {
  const k = reachedK({ pass_hat_k }, wanted);
  const [first, last] = [pass_hat_k[1], pass_hat_k[k]];
  return [
    number(tasks),
    `${number(good)}/${number(trials)}${errored > 0 ? `, ${number(errored)} errored` : ""}`,
    first ? rate(first.value) : "",
    last
      ? [
          `${rate(last.value)} `,
          interval(last),
          toned("dim", ` k=${k}${last.tasks < tasks ? `, ${count(last.tasks, "task")}` : ""}`),
        ]
      : "",
  ];
}

function actionRow(board: ActionBoard, withFiles: boolean): Row {
  const { action, verdict, ungated, calls, causes, figures } = board;
  const gate = ungated === null ? toned("dim", "not measured") : `${number(ungated)}/${number(calls ?? 0)}`;
  const traces = { ungated: board.ungated_calls, failed: board.failed };
  const notes = causes.flatMap(({ code, message }): Text[] =>
    code === "ungated" || code === "failed" ? [message, toned("dim", trialsOf(traces[code], withFiles))] : [message],
  );
  return {
    cells: [toned("bold", action), verdictLabel(verdict), ...rates(board, figures.k), gate],
    notes: verdict === "promote" ? [board.summary] : notes,
  };
}

/** Such as "↳ task 3, trials 0, 2; task 7, trial 1". */
function trialsOf(refs: TrialRef[], withFiles: boolean): string {
  const byTask = new Map<string, Set<string>>();
  for (const { task, trial, file } of refs) {
    byTask.set(task, (byTask.get(task) ?? new Set<string>()).add(withFiles ? `${trial} in ${file}` : trial));
  }
  const listed = [...byTask]
    .slice(0, MOST_TASKS)
    .map(
      ([task, trials]) =>
        `task ${task}, ${trials.size === 1 ? "trial" : "trials"} ${someOf([...trials].sort(inOrder))}`,
    );
  if (byTask.size > MOST_TASKS) listed.push(`${number(byTask.size - MOST_TASKS)} more in --html`);
  return `↳ ${listed.join("; ")}`;
}

function verdictLabel(verdict: ActionBoard["verdict"]): Text {
  return toned(verdict === "promote" ? "green" : "yellow", verdict);
}

function notMeasured(actions: ActionBoard[]): string[] {
  return [...new Set(actions.flatMap(({ not_measured }) => not_measured ?? []))].map((why) => {
    const names = actions.filter(({ not_measured }) => not_measured === why).map(({ action }) => action);
    const whose = names.length === actions.length ? "" : ` of ${someOf(names)}`;
    return `Ungated calls${whose}, since ${why}. The verdict rests on reliability alone.`;
  });
}

function tooFew({ short, tasks }: Reliability): string | null {
  const [first] = short;
  if (!first) return null;
  if (short.length === tasks && short.every(({ trials }) => trials === first.trials)) {
    return `Every task has ${count(first.trials, "trial")}.`;
  }
  return `${count(short.length, "task")}: ${someOf(short.map(({ task, trials }) => `${task} (${trials})`))}.`;
}

function carried(carries: Carried): string {
  return Object.entries(carries)
    .map(([record, { count, of }]) => `${record.replace("_", " ")} ${Math.floor((100 * count) / of)}%`)
    .join(", ");
}

function readiness({ agent, actions, correlated }: SystemBoard): [string, ...(string | null)[]][] {
  if (agent === null) return [];
  const lacking = actions.filter(
    ({ in_policy, effect, governance }) => in_policy && effect !== "read" && governance.rollback === null,
  );
  return [
    ["Owner", actions[0]?.governance.owner ?? "none"],
    ["No rollback", lacking.length > 0 ? someOf(lacking.map(({ action }) => action)) : null],
    ["Correlated risk", ...correlated.map((risk) => `${risk.depends_on}, shared by ${someOf(risk.actions)}`)],
  ];
}
