import type { ReactElement } from "react";
import type { CycleScore, EvalCycle } from "../../../src/api/evals.js";
import { describeThreshold } from "../../../src/api/thresholds.js";
import { showUnseen } from "../../../src/api/unseen.js";
import { to } from "../../data/places.js";
import { Labelled } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Text } from "../../ui/text.js";
import { describeFigure, figureOf, type Measure, measuresOf, RESULTS } from "../../words/evals.js";
import { count } from "../../words/figures.js";

const MOST = { evals: 3, cycles: 30 };
const PLOT = { top: 8, bottom: 56, height: 64 };

/** Each score over the cycles, for the evals that were scored last. `cycles` are newest first. */
export function Trends({ cycles }: { cycles: EvalCycle[] }): ReactElement[] {
  const keyOf = (each: EvalCycle): string => JSON.stringify([each.eval, each.version]);
  const scored = cycles.filter(({ scored_at }) => scored_at !== null);
  const latest = scored.filter((each, at) => scored.findIndex((other) => keyOf(other) === keyOf(each)) === at);
  return latest.slice(0, MOST.evals).map((last) => {
    const own = scored.filter((each) => keyOf(each) === keyOf(last)).slice(0, MOST.cycles);
    return (
      <Section
        key={keyOf(last)}
        title={showUnseen(last.version === "default" ? last.eval : `${last.eval} · ${last.version}`)}
        aside={`The latest score, and ${count(own.length, "cycle")} against the dashed threshold`}
      >
        <div className="figures trends">
          {last.scores.flatMap((score) =>
            measuresOf(score).map((measure) => (
              <Trend key={`${measure} ${score.name}`} latest={score} measure={measure} cycles={own.toReversed()} />
            )),
          )}
        </div>
      </Section>
    );
  });
}

/** A scorer that is set aside has figures, beside which "Not measured" would puzzle. */
export function Result({ of: { result, set_aside } }: { of: CycleScore }): ReactElement | null {
  return result && <Labelled as={set_aside ? ["Set aside", "warn"] : RESULTS[result]} />;
}

function Trend({
  latest,
  measure,
  cycles,
}: {
  latest: CycleScore;
  measure: Measure;
  cycles: EvalCycle[];
}): ReactElement {
  const points = cycles.flatMap(({ id, cycle, scores }, at) => {
    const score = scores.find(({ name }) => name === latest.name);
    if (!score) return [];
    return { id, cycle, at, score, value: figureOf(score, measure), limit: score.threshold?.[measure] ?? null };
  });
  const drawn = points.flatMap(({ value, limit }) => [value, limit]).filter((each) => each !== null);
  const [low, high] = [Math.min(...drawn), Math.max(...drawn)];
  const x = (at: number): string => `${(at / cycles.length) * 100}%`;
  const y = (value: number | null): number => {
    if (value === null) return PLOT.bottom;
    return PLOT.bottom - (high === low ? 0.5 : (value - low) / (high - low)) * (PLOT.bottom - PLOT.top);
  };
  const missed = points.filter(({ score }) => score.result === "missed").length;
  return (
    <div className="figure trend">
      <span className="spread">
        <Text>{latest.name}</Text>
        <Result of={latest} />
      </span>
      <strong>{describeFigure(latest, measure)}</strong>
      {/* The table below has the same links, for a keyboard or a screen reader. */}
      <svg width="100%" height={PLOT.height} aria-hidden="true">
        {points.map(({ id, at, value, limit }, index) => {
          const before = points[index - 1];
          return (
            <g key={id}>
              {limit !== null && <line className="limit" x1={x(at)} x2={x(at + 1)} y1={y(limit)} y2={y(limit)} />}
              {before && before.value !== null && value !== null && (
                <line x1={x(before.at + 0.5)} x2={x(at + 0.5)} y1={y(before.value)} y2={y(value)} />
              )}
            </g>
          );
        })}
        {points.map(({ id, cycle, at, score, value }) => (
          <a key={id} href={to.cycle(id)} tabIndex={-1}>
            <title>{showUnseen(`${cycle}: ${describeFigure(score, measure)}`)}</title>
            <circle className={score.result ?? ""} cx={x(at + 0.5)} cy={y(value)} />
          </a>
        ))}
      </svg>
      <span className="muted">
        {latest.threshold ? `Needs ${describeThreshold(latest.threshold)}.` : "No threshold."}{" "}
        {missed > 0 && `Missed in ${count(missed, "cycle")}.`}
      </span>
    </div>
  );
}
