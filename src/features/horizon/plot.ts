import { html, raw } from "hono/html";
import { showUnseen } from "../../api/unseen.js";
import { count, printable } from "../../policy/wording.js";
import { LOGISTIC, WEIBULL } from "../../stats/failure-curve.js";
import type { AgentHorizon, FittedAgent, HorizonReport } from "./report.js";
import { BEYOND_DATA, duration, horizonText } from "./wording.js";

/** Whatever Hono's template is given, it escapes, unless it is markup already. */
type Markup = ReturnType<typeof html>;
/** From minutes to pixels. */
type Scale = (minutes: number) => number;

const PANEL = { width: 520, height: 350 };
const AREA = { left: 56, right: 496, top: 76, bottom: 302 };
const [HEAD, FOOT] = [64, 40];
const TICKS = [1 / 3600, 1 / 600, 1 / 60, 1 / 15, 0.25, 1, 4, 15, 60, 240, 960, 3840, 15_360, 60_000];
const MAX_NAME = 48;

const STYLE = `
text { font: 12px system-ui, sans-serif; fill: #444 }
.name { font-size: 15px; font-weight: 600; fill: #111; unicode-bidi: isolate }
.grid { stroke: #ddd } .beyond { fill: #eee } .band { fill: #555; fill-opacity: 0.55 }
.logistic, .weibull, .interval { fill: none; stroke: #0b5cad; stroke-width: 2 }
.weibull { stroke: #c2570c; stroke-dasharray: 6 4 } .interval { stroke: #111; stroke-width: 1.5 }
.horizon { fill: #111; stroke: #111 } .horizon.outside { fill: #fff }`;

/** A panel for each agent, all on one scale. It has no script, and refers to nothing outside itself. */
export function horizonPlot({ agents, draws, seed }: HorizonReport): string {
  const columns = Math.min(2, agents.length);
  const [width, height] = [columns * PANEL.width, HEAD + Math.ceil(agents.length / columns) * PANEL.height + FOOT];
  const from = Math.log2(Math.min(...agents.map((agent) => agent.shortest_minutes))) - 2;
  const to = Math.log2(Math.max(...agents.map((agent) => agent.longest_minutes))) + 2;
  const panels = agents.map((agent, index) => {
    const [x, y] = [(index % columns) * PANEL.width, HEAD + Math.floor(index / columns) * PANEL.height];
    return html`<g transform="translate(${x} ${y})">${panel(agent, from, to)}</g>\n`;
  });
  return `${html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>Time horizons</title><style>${raw(STYLE)}</style><rect width="100%" height="100%" fill="#fff"/>
<text class="name" x="16" y="24">Success by the time that a task takes a person</text>
<path class="logistic" d="M16 46h24"/><text x="46" y="50">logistic</text>
<path class="weibull" d="M104 46h24"/><text x="134" y="50">Weibull</text>
<circle class="band" cx="196" cy="46" r="5"/><text x="206" y="50">observed</text>
<path class="interval" d="M276 46h24"/><circle class="horizon" cx="288" cy="46" r="3.5"/><text x="306" y="50">horizon</text>
<rect class="beyond" x="368" y="39" width="18" height="14"/><text x="392" y="50">beyond the data</text>
${panels}<text x="16" y="${height - 26}">Logistic horizons, with 95% intervals from ${count(draws, "draw")}, seed ${seed}.</text>
<text x="16" y="${height - 10}">${BEYOND_DATA}</text></svg>`}\n`;
}

function panel(agent: AgentHorizon, from: number, to: number): Markup {
  const { left, right, top, bottom } = AREA;
  const scale: Scale = (minutes) =>
    round(left + (right - left) * Math.min(1, Math.max(0, (Math.log2(minutes) - from) / (to - from))));
  const [shortest, longest] = [scale(agent.shortest_minutes), scale(agent.longest_minutes)];
  const levels = [0, 0.5, 0.8, 1].map(
    (success) =>
      html`<path class="grid" d="M${left} ${yOf(success)}H${right}"/><text x="${left - 8}" y="${yOf(success) + 4}" text-anchor="end">${success * 100}%</text>`,
  );
  const ticks = ticksOf(from, to).map(
    (minutes) =>
      html`<path class="grid" d="M${scale(minutes)} ${top}V${bottom + 4}"/><text x="${scale(minutes)}" y="${bottom + 18}" text-anchor="middle">${duration(minutes)}</text>`,
  );
  const most = Math.max(...agent.observed.map(({ runs }) => runs));
  const bands = agent.observed.map(
    ({ minutes, runs, success }) =>
      html`<circle class="band" cx="${scale(minutes)}" cy="${yOf(success)}" r="${round(2 + 5 * Math.sqrt(runs / most))}"><title>${count(runs, "run")}</title></circle>`,
  );
  const lines = agent.unfitted
    ? [agent.unfitted.message.replace(/[.:] .*/, "."), ""]
    : [`50%: ${horizonText(agent.p50)}`, `80%: ${horizonText(agent.p80)}`];
  const name = printable(showUnseen(agent.agent));
  const letters = [...name.slice(0, 4 * MAX_NAME).toWellFormed()];
  // The inner svg cuts off a name of wide or stacked letters, which would otherwise run over its neighbours.
  return html`<svg x="${left}" y="6" width="${right - left}" height="26"><text class="name" y="18">${letters.slice(0, MAX_NAME).join("")}${letters.length > MAX_NAME ? "…" : ""}</text></svg>
<text x="${left}" y="46">${lines[0]}</text><text x="${left}" y="62">${lines[1]}</text>
<text x="${right}" y="62" text-anchor="end">${count(agent.runs, "run")}, ${count(agent.tasks, "task")}</text>
<path class="beyond" d="M${left} ${top}H${shortest}V${bottom}H${left}ZM${longest} ${top}H${right}V${bottom}H${longest}Z"/>
${levels}${ticks}${bands}${agent.unfitted ? "" : fitted(agent, from, to, scale)}`;
}

function fitted(agent: FittedAgent, from: number, to: number, scale: Scale): Markup {
  const { weibull, slope, p50, p80 } = agent;
  const curve = (name: string, success: (log2: number) => number): Markup => {
    const points = Array.from({ length: 161 }, (_, step) => from + ((to - from) * step) / 160);
    return html`<polyline class="${name}" points="${points.map((at) => `${scale(2 ** at)},${yOf(success(at))}`).join(" ")}"/>`;
  };
  const marks = [p50, p80].map(({ minutes, low, high, beyond_data }, index) => {
    const y = yOf(index === 0 ? 0.5 : 0.8);
    const [start, end, at] = [scale(low ?? 0), scale(high ?? Number.POSITIVE_INFINITY), scale(minutes)];
    // An end that is off the scale gets an arrowhead, where one on it gets a bar.
    const cap = (x: number, inwards: number): string =>
      x === AREA.left || x === AREA.right ? `M${x + inwards} ${y - 4}L${x} ${y}l${inwards} 4` : `M${x} ${y - 4}v8`;
    const dot = html`<circle class="horizon${beyond_data.minutes ? " outside" : ""}" cx="${at}" cy="${y}" r="3.5"/>`;
    const line = start === end ? "" : `M${start} ${y}H${end}`;
    const caps = `${start < AREA.right ? cap(start, 6) : ""}${end > AREA.left ? cap(end, -6) : ""}`;
    return html`<path class="interval" d="${line}${caps}"/>${at > AREA.left && at < AREA.right ? dot : ""}`;
  });
  const other =
    weibull &&
    curve("weibull", (at) => WEIBULL.success(weibull.shape * (at * Math.LN2 - Math.log(weibull.scale_minutes))));
  return html`${other}${curve("logistic", (at) => LOGISTIC.success(-slope * (at - Math.log2(p50.minutes))))}${marks}`;
}

/** Familiar lengths where they cover the scale, and otherwise even steps along it. */
function ticksOf(from: number, to: number): number[] {
  const inside = TICKS.filter((minutes) => Math.log2(minutes) >= from && Math.log2(minutes) <= to);
  if (inside.length >= 2 && to - from <= 2.5 * (inside.length + 1))
    return inside.filter((_, index) => to - from < 20 || index % 2 === 0);
  return [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => 2 ** (from + share * (to - from)));
}

function yOf(success: number): number {
  return round(AREA.bottom - success * (AREA.bottom - AREA.top));
}

function round(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}
