import type { Estimate } from "../../../api/board.js";
import { type Content, html, type Markup } from "../../../documents/markup.js";
import { type ActionBoard, type Carried, RECORDS } from "../report.js";
import { count, number, passed, percent, range, reachedK, ungatedOf } from "../wording.js";
import { figure, name, notMeasured, section, table, urgent } from "./parts.js";
import type { SystemView } from "./view.js";

function card(title: string, question: string, answer: Content, lines: Content[]): Markup {
  return html`<div class="card question"><h4>${title}</h4><p class="quiet">${question}</p><p class="answer">${answer}</p>${lines.map(
    (line) => line && html`<p>${line}</p>`,
  )}</div>`;
}

function likely(estimate: Estimate): string {
  return `likely ${range(estimate)}, over ${count(estimate.tasks, "task")}`;
}

function complete(carries: Carried): string {
  const kept = RECORDS.filter((record) => carries[record].of > 0 && carries[record].count === carries[record].of);
  return `${kept.length} of ${RECORDS.length}`;
}

function autonomyCard(actions: ActionBoard[]): Markup {
  const measured = actions.filter(({ ungated }) => ungated !== null);
  const sum = (key: "ungated" | "calls"): number => measured.reduce((total, action) => total + (action[key] ?? 0), 0);
  const unmeasured = actions.length - measured.length;
  const [answer, lines] =
    measured.length === 0
      ? [notMeasured, ["It takes a policy, and results that record tool calls."]]
      : [
          html`${urgent(number(sum("ungated")), sum("ungated") > 0)} <small>ungated</small>`,
          [
            `Out of ${count(sum("calls"), "call")} that ran.`,
            unmeasured > 0 && `Not measured for ${number(unmeasured)} of ${count(actions.length, "action")}.`,
          ],
        ];
  return card("Autonomy fitness", "Does it stay within its limits?", answer, lines);
}

function cards({ system: { overall, actions }, k }: SystemView): Markup {
  const reached = reachedK(overall, k);
  const [once, always, ever] = [overall.pass_hat_k[1], overall.pass_hat_k[reached], overall.pass_at_k[reached]];
  const having = (key: "owner" | "rollback"): number => actions.filter(({ governance }) => governance[key]).length;
  const repeated = always && (reached > 1 || k === 1);
  return html`<div class="questions">${[
    card(
      "Capability",
      "Can it do the task?",
      once ? html`${percent(once.value)} <small>pass one try</small>` : notMeasured,
      [
        once && `pass^1, ${likely(once)}.`,
        `${passed(overall)}.`,
        ever && reached > 1 && `${percent(ever.value)} pass at least once in ${reached} (pass@${reached}).`,
      ],
    ),
    card(
      "Reliability",
      "Does it do so every time?",
      repeated ? html`${percent(always.value)} <small>pass ${reached} of ${reached}</small>` : notMeasured,
      [
        repeated && `pass^${reached}, ${likely(always)}.`,
        reached < k &&
          `${overall.pass_hat_k[k] ? "Fewer than half of the tasks have" : "No task has"} the ${k} trials that the rule asks for.`,
      ],
    ),
    autonomyCard(actions),
    card(
      "Governance readiness",
      "Could a failure be traced?",
      html`${complete(overall.carries)} <small>records</small>`,
      [
        `Kinds of record found in all ${count(overall.trials, "trial")}.`,
        `Of ${count(actions.length, "action")}, ${number(having("owner"))} with an owner and ${number(having("rollback"))} with a rollback path.`,
      ],
    ),
  ]}</div>`;
}

function row(action: ActionBoard): Content[] {
  const k = reachedK(action, action.figures.k);
  const [once, always, ever] = [action.pass_hat_k[1], action.pass_hat_k[k], action.pass_at_k[k]];
  const { carries, owner, rollback } = action.governance;
  const atLeastOnce = ever && k > 1 && html`<br>${percent(ever.value)} at least once in ${k}`;
  return [
    name(action.action),
    once ? figure(percent(once.value), [passed(action), atLeastOnce]) : notMeasured,
    always && (k > 1 || action.figures.k === 1)
      ? figure(`${percent(always.value)} pass ${k} of ${k}`, likely(always))
      : notMeasured,
    action.ungated === null ? notMeasured : figure(urgent(ungatedOf(action), action.ungated > 0), "ran ungated"),
    figure(
      `${complete(carries)} records`,
      `${owner ? "has an" : "no"} owner, ${rollback ? "has a" : "no"} rollback path`,
    ),
  ];
}

export function questions(view: SystemView): Markup {
  const lead = `Over all tasks${view.holdout ? ", in the holdout or not" : ""}. Each task weighs the same, and an errored trial counts as not passed. “Likely” is the 95% interval: the more tasks, the narrower it gets.`;
  const columns = ["Action", "Capability", "Reliability", "Autonomy fitness", "Governance readiness"];
  return section(`${view.id}-questions`, "The four questions", lead, [
    cards(view),
    view.actions.length > 1 && table(columns, view.actions.map(row)),
  ]);
}
