import type { Scorecard, ScorecardFigures } from "../../../api/scorecard.js";
import {
  groupName,
  NOT_MEASURED,
  notesOf,
  REACH_COLUMNS,
  reachCells,
  rowsOf,
  scopeOf,
} from "../../../api/scorecard-words.js";
import { html, type Markup, passage } from "../../../documents/markup.js";
import { standalonePage } from "../../../documents/page.js";
import { count } from "../../../policy/wording.js";

const STYLE = `
.rows { margin-top: 16px; }
.rows > div { display: grid; grid-template-columns: 150px 230px 1fr; gap: 4px 24px; padding: 14px 16px; break-inside: avoid; }
.rows > div + div { border-top: 1px solid var(--line); }
.rows dt { font-weight: 600; }
.rows b { font-size: 22px; line-height: 1.2; letter-spacing: -.02em; }
.warnings { padding-top: 12px; }
.warnings b { color: var(--warn); }
.reach { margin-top: 20px; }
.reach caption { padding-bottom: 8px; text-align: left; font-weight: 600; }
.table.reach td:has(bdi) { min-width: 80px; }
@media (max-width: 760px) {
  main { padding: 24px 16px; }
  .rows > div { grid-template-columns: 1fr; }
  .reach thead { display: none; }
  .reach tr { display: grid; grid-template-columns: 1fr 1fr; gap: 8px 16px; padding: 12px 16px; }
  .reach tr + tr { border-top: 1px solid var(--line); }
  .table.reach tbody td { padding: 0; border: 0; }
  .reach td::before { content: attr(data-column); display: block; font-size: 12px; color: var(--quiet); }
}
`;

/** One page that loads nothing and runs nothing. */
export function scorecardPage(scorecard: Scorecard): string {
  const { overall, groups, criteria } = scorecard;
  const body = html`<main>
<header><p class="brand"><b>Rungs</b> Scorecard</p><h1>${scopeOf(scorecard)}</h1></header>
${card(overall)}
${groups.map((group) => html`<section><h2><bdi>${groupName(group)}</bdi>: ${count(group.runs, "run")}</h2>${card(group)}</section>`)}
<section><h2>How the runs were counted</h2><ul class="lead">${criteria.map(
    ({ agent, text, runs }) =>
      html`<li>Criterion for ${count(runs, "run")} of <bdi>${agent}</bdi>: ${passage(text)}</li>`,
  )}${notesOf(scorecard).map((note) => html`<li>${note}</li>`)}</ul></section>
</main>`;
  return standalonePage({ title: html`Scorecard: ${scopeOf(scorecard)}`, style: STYLE, body });
}

function card(figures: ScorecardFigures): Markup {
  const rows = rowsOf(figures).map(({ title, value, unit, details, needs }) => {
    const shown = value === null ? html`<span class="badge hold">${NOT_MEASURED}</span>` : html`<b>${value}</b>`;
    const lines = [
      details.map((line) => html`<p>${line}</p>`),
      needs.map((line) => html`<p class="quiet">${withCode(line)}</p>`),
    ];
    return html`<div><dt>${title}</dt><dd>${shown}<small>${unit}</small></dd><dd>${lines}</dd></div>`;
  });
  const warnings = figures.warnings.map(({ message }) => html`<li>${message}</li>`);
  const reach = figures.blast_radius.reach.map(
    (each) =>
      html`<tr>${reachCells(each).map((cell, at) => html`<td data-column="${REACH_COLUMNS[at]}"><bdi>${cell}</bdi></td>`)}</tr>`,
  );
  const head = REACH_COLUMNS.map((column) => html`<th scope="col">${column}</th>`);
  return html`<dl class="card rows">${rows}</dl>${
    warnings.length > 0 && html`<div class="warnings"><b>Signs of pseudo-autonomy</b><ul>${warnings}</ul></div>`
  }${
    reach.length > 0 &&
    html`<table class="table reach"><caption>Blast radius</caption><thead><tr>${head}</tr></thead><tbody>${reach}</tbody></table>`
  }`;
}

function withCode(text: string): (Markup | string)[] {
  return text.split("`").map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}
