import type { ReactElement } from "react";
import type { BlockerCode, Standing } from "../../../src/api/standings.js";
import { to } from "../../data/places.js";
import { Meter } from "../../ui/badge.js";
import { Figure } from "../../ui/page.js";
import { Sentence } from "../../ui/text.js";
import { useNow } from "../../ui/time.js";
import { capital, count, date, duration, number, percent } from "../../words/figures.js";
import { outlook } from "../../words/ladder.js";

/** The figures speak for the other blockers. */
const SPELT_OUT: BlockerCode[] = ["evals", "no_audit", "scores", "known_failures"];

/** The numbers that will move an action up or down, and what it costs people meanwhile. */
export function Outlook({ standing }: { standing: Standing }): ReactElement {
  const { next, demotion, attempt, review_time, rung } = standing;
  const good = attempt.good + attempt.settling;
  const held = next?.blockers.filter(({ code }) => SPELT_OUT.includes(code)) ?? [];
  const watched = demotion?.detection.total ? demotion : null;
  return (
    <>
      <p className="lead">{outlook(standing, useNow())}</p>
      <div className="figures">
        <Figure
          label={`Judged since ${date(Date.parse(attempt.since))}`}
          value={good + attempt.bad === 0 ? "None yet" : `${number(good)} of ${number(good + attempt.bad)} good`}
        >
          {attempt.unjudged > 0 ? (
            <a href={to.inbox(/^(advisory|assisted)$/.test(rung) ? "held" : "judge")}>
              {number(attempt.unjudged)} not yet judged
            </a>
          ) : (
            "Nothing waits to be judged"
          )}
        </Figure>
        <Figure
          label={next ? `Up to ${next.rung}` : "Up"}
          value={
            next
              ? next.reviews_needed > 0
                ? count(next.reviews_needed, "clean review")
                : "Enough reviews"
              : "At its ceiling"
          }
        >
          {next && (
            <Meter
              share={next.progress}
              tone={next.ready ? "good" : "accent"}
              label={`${percent(next.progress)} of the evidence is in`}
            />
          )}
        </Figure>
        <Figure
          label={demotion ? `Down to ${demotion.to}` : "Down"}
          value={watched ? `${watched.bad_in_a_row} bad in a row` : demotion ? "Not audited" : "At its floor"}
        >
          {watched &&
            `If only ${percent(watched.detection.rate)} were good, it would come down after about ${count(watched.detection.total ?? 0, standing.bar.unit === "run" ? "run" : "call")}`}
        </Figure>
        <Figure
          label="Review time per call"
          value={review_time ? duration(review_time.median_seconds * 1000) : "Not measured"}
        >
          {review_time ? `Median of ${count(review_time.reviews, "review")}` : "No reviews on this rung"}
        </Figure>
      </div>
      {held.map(({ code, message }) => (
        <p key={code} className="muted">
          <Sentence>{`${capital(message)}.`}</Sentence>{" "}
          {code === "scores" && <a href={to.judges()}>See what scores it</a>}
          {code === "known_failures" && <a href={to.policy()}>See its checks in the policy</a>}
        </p>
      ))}
    </>
  );
}
