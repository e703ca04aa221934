import { html, type Markup } from "../../../documents/markup.js";
import { count } from "../wording.js";
import { comparison } from "./comparison.js";
import { governance, queue } from "./governance.js";
import { grid } from "./grid.js";
import { name } from "./parts.js";
import { questions } from "./questions.js";
import { reliability } from "./reliability.js";
import { verdicts } from "./verdicts.js";
import type { SystemView } from "./view.js";

function heading({ id, system }: SystemView): Markup {
  const facts = [
    count(system.overall.tasks, "task"),
    count(system.overall.trials, "trial"),
    ...Object.entries(system.system).map(
      ([key, value]) => value && !system.name.includes(value) && html`${key} ${name(value)}`,
    ),
    system.agent && html`policy agent ${name(system.agent)}`,
    system.ran_at && `oldest trial ${system.ran_at.slice(0, 10)}`,
  ];
  const links = Object.entries({
    verdicts: "Verdicts",
    questions: "Four questions",
    baseline: system.comparison && "Baseline",
    reliability: "Reliability",
    trials: "Trials",
    governance: "Governance",
    queue: "Review queue",
  }).map(([part, title]) => title && html`<a href="#${id}-${part}">${title}</a>`);
  return html`<h2>${name(system.name)}</h2><p class="facts">${facts.map((fact) => fact && html`<span>${fact}</span>`)}</p><nav aria-label="Sections of ${system.name}">${links}</nav>`;
}

export function systemPart(view: SystemView): Markup {
  // In this order they claim the room for traces.
  const [toReview, byAction, trials] = [queue(view), verdicts(view), grid(view)];
  const parts = [byAction, questions(view), comparison(view), reliability(view), trials, governance(view), toReview];
  return html`<article id="${view.id}">${heading(view)}${parts}</article>`;
}
