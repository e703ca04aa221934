import { type ReactElement, useCallback, useState } from "react";
import type { ActionPeriod } from "../../../src/api/reports.js";
import { RungLabel } from "../../ui/badge.js";
import { Empty } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { capital, number, percent } from "../../words/figures.js";
import { floorOf, rateOf, stretchesOf } from "./chart-layout.js";

const [LEFT, RIGHT] = [40, 4];
const RATES = { top: 36, bottom: 176 };
const COUNTS = { top: 198, bottom: 250 };
const HEIGHT = 272;
const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

function dayOf({ start }: ActionPeriod): string {
  return DAY.format(Date.parse(start));
}

export function OutcomeChart({ periods }: { periods: ActionPeriod[] }): ReactElement {
  const [width, setWidth] = useState(0);
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  if (periods.length === 0)
    return (
      <Empty title="No calls in the last 90 days">
        Once the agent makes calls and people judge them, each day appears here.
      </Empty>
    );
  const keyed = periods.map((period, at) => ({ ...period, at }));
  return (
    <div className="card padded chart">
      <ul className="legend">
        <li className="rate">Share judged good</li>
        <li className="bar">Bar for the next rung, or for staying at the top</li>
        <li className="good">Good</li>
        <li className="bad">Bad</li>
        <li className="unjudged">Not yet judged</li>
      </ul>
      <div ref={measure} style={{ height: HEIGHT }}>
        {width > 0 && <Plot periods={keyed} width={width} />}
      </div>
      <details>
        <summary>Show as a table</summary>
        <Table<(typeof keyed)[number]>
          label="Outcomes by day"
          rows={keyed}
          keyOf={({ at }) => at}
          columns={[
            { head: "Day (UTC)", cell: dayOf },
            { head: "Rung", cell: ({ rung }) => <RungLabel rung={rung} />, kind: "wide" },
            { head: "All", cell: ({ units }) => number(units), kind: "number" },
            { head: "Good", cell: ({ good }) => number(good), kind: "number" },
            { head: "Bad", cell: ({ bad }) => number(bad), kind: "number" },
            { head: "Not yet judged", cell: ({ unjudged }) => number(unjudged), kind: "number" },
            { head: "Bad, outside the sample", cell: ({ incidents }) => number(incidents), kind: "number" },
          ]}
        />
      </details>
    </div>
  );
}

function Plot({ periods, width }: { periods: (ActionPeriod & { at: number })[]; width: number }): ReactElement {
  const step = (width - LEFT - RIGHT) / periods.length;
  const x = (at: number): number => LEFT + at * step;
  const floor = floorOf(periods);
  const y = (rate: number): number => RATES.bottom - ((rate - floor) / (1 - floor)) * (RATES.bottom - RATES.top);
  const most = Math.max(1, ...periods.map(({ good, bad, unjudged }) => good + bad + unjudged));
  const tall = (units: number): number => (units / most) * (COUNTS.bottom - COUNTS.top);
  const thick = Math.max(1, Math.min(18, step - 3));
  const stretches = stretchesOf(periods);
  const labelEvery = Math.ceil(64 / step);
  const points = periods.flatMap((period) => {
    const rate = rateOf(period);
    return rate === null
      ? []
      : { at: period.at, cx: x(period.at + 0.5), cy: y(rate), short: rate < (period.to_climb ?? period.to_stay ?? 0) };
  });

  return (
    <svg
      width={width}
      height={HEIGHT}
      role="img"
      aria-label="The share judged good each day, against the bar. The table below has the figures."
    >
      {stretches.map(({ from, to, rung, bar, entered }) => {
        const arrow = entered === null ? "" : entered === "up" ? "↑ " : "↓ ";
        return (
          <g key={from} className={`stretch ${rung} ${entered === "down" ? "demoted" : ""}`}>
            <title>{`${entered === "up" ? "Promoted to" : entered === "down" ? "Demoted to" : "At"} ${rung}`}</title>
            <rect x={x(from)} width={x(to) - x(from)} height={COUNTS.bottom} />
            {entered && <line className="moved" x1={x(from)} x2={x(from)} y2={COUNTS.bottom} />}
            <text x={x(from) + 6} y={16}>
              {x(to) - x(from) > 92 ? arrow + capital(rung) : arrow}
            </text>
            {bar !== null && <line className="bar" x1={x(from)} x2={x(to)} y1={y(bar)} y2={y(bar)} />}
            {bar !== null && x(to) - x(from) > 60 && (
              <text className="bar" x={x(from) + 6} y={y(bar) + 14}>
                bar {percent(bar)}
              </text>
            )}
          </g>
        );
      })}
      {[floor, (floor + 1) / 2, 1].map((rate) => (
        <g key={rate} className="axis">
          <line x1={LEFT} x2={width - RIGHT} y1={y(rate)} y2={y(rate)} />
          <text x={LEFT - 6} y={y(rate) + 4} textAnchor="end">
            {percent(rate)}
          </text>
        </g>
      ))}
      <text className="axis" x={LEFT - 6} y={COUNTS.top + 8} textAnchor="end">
        {most.toLocaleString("en", { notation: "compact" })}
      </text>
      {stretches.map(({ from, to }) => (
        <polyline
          key={from}
          points={points.flatMap(({ at, cx, cy }) => (at >= from && at < to ? `${cx},${cy}` : [])).join(" ")}
        />
      ))}
      {points.map(({ at, short, ...centre }) => (
        <circle key={at} className={short ? "short" : ""} r={Math.min(3.5, step / 2)} {...centre} />
      ))}
      {periods.map((period) => {
        const { at, good, bad, unjudged, units } = period;
        const column = (name: string, below: number, size: number): ReactElement => (
          <rect
            className={name}
            x={x(at + 0.5) - thick / 2}
            width={thick}
            y={COUNTS.bottom - tall(below + size)}
            height={tall(size)}
          />
        );
        return (
          <g key={at} className="period">
            <title>{`${dayOf(period)}, ${period.rung}: ${good} good, ${bad} bad and ${unjudged} not yet judged, of ${units} in all`}</title>
            <rect className="hover" x={x(at)} width={step} y={RATES.top - 10} height={COUNTS.bottom - RATES.top + 10} />
            {column("good", 0, good)}
            {column("bad", good, bad)}
            {column("unjudged", good + bad, unjudged)}
            {at % labelEvery === 0 && x(at + 0.5) < width - 20 && (
              <text className="axis" x={x(at + 0.5)} y={HEIGHT - 5} textAnchor="middle">
                {dayOf(period)}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
