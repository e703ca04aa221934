import type { BoardVerdict } from "../../../api/board.js";
import { type Content, html, type Markup } from "../../../documents/markup.js";
import { count, NOT_MEASURED, number, VERDICTS } from "../wording.js";

/** The pieces that every section is built from. */

export function badge(verdict: BoardVerdict): Markup {
  return html`<span class="badge ${verdict}">${VERDICTS[verdict]}</span>`;
}

/** Isolated, so that a name in a right-to-left script cannot reorder the figures around it. */
export function name(text: string): Markup {
  return html`<bdi>${text}</bdi>`;
}

export function quiet(text: Content): Markup {
  return html`<span class="quiet">${text}</span>`;
}

export function urgent(text: string, when: boolean): Content {
  return when ? html`<span class="urgent">${text}</span>` : text;
}

export const notMeasured: Markup = quiet(NOT_MEASURED);

/** A figure with its denominator under it. */
export function figure(value: Content, under: Content): Markup {
  return html`<b>${value}</b><small>${under}</small>`;
}

export function section(id: string, title: string, lead: Content, body: Content): Markup {
  return html`<section id="${id}"><h3>${title}</h3>${lead && html`<p class="lead">${lead}</p>`}${body}</section>`;
}

export function fold(title: Content, body: Content, open = false): Markup {
  return html`<details class="fold" ${open && "open"}><summary>${title}</summary>${body}</details>`;
}

export function leftOut(total: number, shown: number, noun: string): Content {
  if (total <= shown) return null;
  return html`<p class="left-out">Left out: ${number(total - shown)} of ${count(total, noun)}. <code>--json</code> has them all.</p>`;
}

export function list<T>(items: T[], most: number, noun: string, show: (item: T) => Content): Markup {
  const shown = items.slice(0, most).map((item) => html`<li>${show(item)}</li>`);
  return html`<ul>${shown}</ul>${leftOut(items.length, most, noun)}`;
}

export function chips<T>(items: T[], most: number, show: (item: T) => Content): Markup {
  const shown = items.slice(0, most).map((item) => html`<li>${show(item)}</li>`);
  const more = items.length > most && html`<li class="more">and ${number(items.length - most)} more</li>`;
  return html`<ul class="chips">${shown}${more}</ul>`;
}

/** The first cell heads its row. The others carry their column's name, which a narrow screen shows beside them. */
export function table(columns: string[], rows: Content[][]): Markup {
  const body = rows.map(([head, ...cells]) => {
    const data = cells.map((cell, at) => html`<td data-label="${columns[at + 1]}"><div>${cell}</div></td>`);
    return html`<tr><th scope="row">${head}</th>${data}</tr>`;
  });
  const heads = columns.map((column) => html`<th scope="col">${column}</th>`);
  return html`<table class="table"><thead><tr>${heads}</tr></thead><tbody>${body}</tbody></table>`;
}
