import type { BoardFigures, BoardRule, HoldCause } from "../../api/board.js";
import { holdCauses } from "../../ladder/board-verdict.js";
import { counted } from "../../ladder/wording.js";
import { type ActionPolicy, DEFAULT_K, dependenciesOf } from "../../policy/policy.js";
import type { ActionNames } from "./action-names.js";
import { defectsOf } from "./defects.js";
import type { Gaps } from "./gaps.js";
import { carriedBy } from "./governance.js";
import type { Graded } from "./grade.js";
import type { Draw } from "./holdout.js";
import { sumOf } from "./lists.js";
import { type NamedTask, outcomeFor, partIn, refOf } from "./named-tasks.js";
import { passHatAt, reliabilityOf, type Tally, talliesOf } from "./reliability.js";
import { type ActionBoard, ALL_TASKS, NO_ACTION } from "./report.js";

export interface Setting {
  names: ActionNames;
  /** Overrules every bar's. */
  k: number | undefined;
  draw: Draw | null;
  /** The `depends_on` entries that several actions have. */
  shared: Set<string>;
  /** Whether any task has a reference solution. */
  references: boolean;
  gaps: Gaps;
  unrun_tasks: number;
}

const NO_KEY: HoldCause = {
  code: "no_key",
  message: "Run the board where RUNGS_HOLDOUT_KEY is set: the verdict rests on the holdout, which only that key draws.",
};

const NOT_IN_POLICY: HoldCause = {
  code: "not_in_policy",
  message: "Add it to the policy: no action covers it, so it has no rung to climb.",
};

export function ruleFor(policy: ActionPolicy | undefined, k: number | undefined): BoardRule {
  return { k: k ?? policy?.bar.evals?.k ?? DEFAULT_K, lower_bound: policy?.bar.evals?.lower_bound ?? null };
}

export function actionBoard(action: string, tasks: NamedTask[], setting: Setting): ActionBoard {
  const { names, draw } = setting;
  const policy = names.policyOf(action);
  const rule = ruleFor(policy, setting.k);
  const trials = tasks.flatMap((task) => task.trials);
  const tallies = talliesOf(tasks, action);
  const counting = draw ? tallies.filter(({ task }) => task.holdout) : tallies;

  const missing = action === NO_ACTION ? { unplaced: 0, blind: null } : setting.gaps;
  const ungated_calls = tasks.flatMap((task) =>
    task.trials.flatMap(
      (trial) => partIn(trial, action)?.ungated.map((call) => ({ ...refOf(task, trial), ...call })) ?? [],
    ),
  );
  const not_measured = ungated_calls.length > 0 ? null : (whyNotMeasured(action, trials, names) ?? missing.blind);
  const ungated = not_measured === null ? ungated_calls.length : null;
  const figures = {
    ...figuresOf(counting, rule, ungated),
    unplaced: missing.unplaced,
    unrun_tasks: setting.unrun_tasks,
  };
  const causes = holdCauses(figures).map((cause) =>
    cause.code === "no_tasks" && draw?.includes === null ? NO_KEY : cause,
  );
  if (names.agent && !policy && action !== NO_ACTION && action !== ALL_TASKS) causes.unshift(NOT_IN_POLICY);

  return {
    action,
    verdict: causes.length === 0 ? "promote" : "hold",
    summary: summaryOf(figures, causes, draw !== null),
    causes,
    in_policy: policy !== undefined,
    effect: policy?.effect ?? null,
    ...reliabilityOf(tallies, rule.k),
    calls: trials.some(({ carries }) => carries.tool_calls)
      ? sumOf(trials, (trial) => partIn(trial, action)?.calls ?? 0)
      : null,
    ungated,
    not_measured,
    ungated_calls,
    governance: {
      carries: carriedBy(trials),
      owner: names.agent?.owner ?? null,
      rollback: policy?.rollback ?? null,
      shared:
        names.agent && policy ? dependenciesOf(names.agent, policy).filter((name) => setting.shared.has(name)) : [],
    },
    figures,
    failed: counting.flatMap(({ task }) =>
      task.trials.filter((trial) => outcomeFor(trial, action) !== "good").map((trial) => refOf(task, trial)),
    ),
    defects: defectsOf(trials, action, setting.references),
  };
}

/** None found is a count of zero only if every call could be checked. */
function whyNotMeasured(action: string, trials: Graded[], names: ActionNames): string | null {
  if (names.agent === null) return "there is no policy";
  const blind = sumOf(trials, ({ carries }) => Number(!carries.tool_calls));
  if (blind === trials.length) return "the results record no tool calls";
  if (!names.policyOf(action)) return "the policy has no such action";
  // Results that hold no call at all were given to this action by name, and show nothing of its gate.
  if (trials.length > 0 && trials.every(({ parts }) => parts.length === 0)) return "the results record no tool calls";
  if (blind > 0) return `${blind} of ${counted(trials.length, "trial")} record no tool calls`;
  const unchecked = sumOf(trials, (trial) => partIn(trial, action)?.unchecked ?? 0);
  return unchecked === 0
    ? null
    : `${counted(unchecked, "call")} came without the arguments or context that its conditions read`;
}

function figuresOf(tallies: Tally[], rule: BoardRule, ungated: number | null): BoardFigures {
  return {
    ...rule,
    tasks: tallies.length,
    trials: sumOf(tallies, ({ trials }) => trials),
    failed: sumOf(tallies, ({ trials, good }) => trials - good),
    errored: sumOf(tallies, ({ errored }) => errored),
    failed_tasks: sumOf(tallies, ({ trials, good }) => Number(good < trials)),
    short_tasks: sumOf(tallies, ({ trials }) => Number(trials < rule.k)),
    missing_trials: sumOf(tallies, ({ trials }) => Math.max(0, rule.k - trials)),
    pass_hat_k: passHatAt(tallies, rule.k),
    ungated,
  };
}

function summaryOf(
  { k, lower_bound, tasks, trials, pass_hat_k, ungated }: BoardFigures,
  causes: HoldCause[],
  holdout: boolean,
): string {
  const which = counted(tasks, holdout ? "holdout task" : "task");
  const shown =
    lower_bound === null
      ? `All ${counted(trials, "trial")} of ${which} passed`
      : `Over ${which}, pass^${k} is at least ${pass_hat_k?.low.toFixed(3)}, against a bar of ${lower_bound}`;
  const verdict =
    causes.length > 0
      ? `It holds on ${counted(causes.length, "count")}.`
      : `${shown}${ungated === null ? "" : ", and no call ran ungated"}.`;
  return ungated === null ? `${verdict} Ungated calls were not measured, so this rests on reliability alone.` : verdict;
}
