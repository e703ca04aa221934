import type { Estimate } from "../../../api/board.js";
import { html, type Markup } from "../../../documents/markup.js";
import { estimated, number, percent } from "../wording.js";

export type Point = Estimate & { k: number };

const MAX_POINTS = 24;
const MARGIN = { top: 20, bottom: 24 };

/** Every k, or an even spread of them that keeps both ends. */
export function pointsOf(byK: Record<string, Estimate>, most = MAX_POINTS): Point[] {
  const all = Object.entries(byK).map(([k, estimate]) => ({ ...estimate, k: Number(k) }));
  return spread(all, most);
}

function spread<T>(all: T[], most: number): T[] {
  if (all.length <= most) return all;
  return Array.from({ length: most }, (_, at) => all[Math.round((at * (all.length - 1)) / (most - 1))] as T);
}

/** pass^k against k, in a band that is its interval. Across, it is laid out in percent, so that its text never scales. */
export function curve(title: string, points: Point[], height: number): Markup {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return html`<p class="quiet">not measured</p>`;
  const plot = height - MARGIN.top - MARGIN.bottom;
  const x = (k: number): string => (last.k === first.k ? 50 : (100 * (k - first.k)) / (last.k - first.k)).toFixed(1);
  const y = (rate: number): string => (MARGIN.top + plot * (1 - rate)).toFixed(1);
  const path = (of: Point[], key: "value" | "low" | "high"): Markup[] =>
    of.map((point) => html`${x(point.k)},${y(point[key])} `);

  const rules = [0, 0.5, 1].map(
    (rate) =>
      html`<line class="rule" x2="100%" y1="${y(rate)}" y2="${y(rate)}"/><text x="-10" y="${y(rate)}" dy="4" text-anchor="end">${percent(rate)}</text>`,
  );
  const ticks = spread(points, points.length > 8 ? 5 : 8).map(
    ({ k }) => html`<text x="${x(k)}%" y="${height - 5}" text-anchor="middle">${number(k)}</text>`,
  );
  const band =
    first === last
      ? html`<line class="whisker" x1="50%" x2="50%" y1="${y(first.low)}" y2="${y(first.high)}"/>`
      : html`<svg viewBox="0 0 100 ${height}" preserveAspectRatio="none"><polygon class="band" points="${path(points, "high")}${path(points.toReversed(), "low")}"/><polyline class="line" points="${path(points, "value")}"/></svg>`;
  const dots = points.map(
    (point) =>
      html`<circle cx="${x(point.k)}%" cy="${y(point.value)}" r="3"><title>pass^${point.k}: ${estimated(point)}</title></circle>`,
  );
  const labels = [...new Set([first, last])].map(
    (point) =>
      html`<text class="value" x="${x(point.k)}%" y="${y(point.value)}" dy="-8" text-anchor="${point === last ? "end" : "start"}">${percent(point.value)}</text>`,
  );
  const words = [...new Set([first, last])].map((point) => `pass^${point.k} is ${estimated(point)}`).join("; ");
  return html`<svg class="curve" height="${height}" role="img" aria-label="${title}: ${words}">${rules}${ticks}${band}${dots}${labels}</svg>`;
}
