import type { Stop } from "../../api/administration.js";
import type { DemotionOutlook, NextRung, Standing } from "../../api/standings.js";
import { type Field, fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent, progressBar, seconds, time } from "../terminal/words.js";
import { indent } from "../terminal/wrap.js";
import { barLines } from "./bar.js";
import { quorumLabel, rungLabel, subject, tallyLabel, UNPROTECTED } from "./labels.js";
import { warningsOf } from "./standings.js";
import { stopsView } from "./stops.js";

/** One action in detail, version by version. */
export function standingView(versions: Standing[], stops: Stop[]): Text[] {
  return paragraphs(stopsView(stops), ...versions.map(versionView));
}

function versionView(standing: Standing): Text[] {
  const { attempt, lifetime, bar, review_time } = standing;
  const units = attempt.good + attempt.bad + attempt.settling + attempt.unjudged;
  const settling = attempt.settling > 0 ? ` (${number(attempt.settling)} still settling)` : "";
  return paragraphs(
    [
      [toned("bold", subject(standing)), standing.mode === "observe" ? ["  ", UNPROTECTED] : ""],
      ...[...warningsOf(standing), standing.summary].flatMap((line) => indent(line)),
    ],
    fields([
      ["Rung", [rungLabel(standing.rung, standing.basis), ` since ${time(standing.since)}`]],
      ["Receipt", standing.receipt],
      ["Effect", standing.effect],
      ["Owner", standing.owner],
      ...nextFields(standing.next),
      [
        "Signers",
        standing.signers && quorumLabel(standing.signers),
        ...standing.signatures.map(({ by, to, grant }) => `${by} has signed for ${grant ? "a grant of " : ""}${to}`),
      ],
      [
        "Evidence",
        `${count(units, `picked ${bar.unit}`)}: ${number(attempt.good + attempt.settling)} good${settling}, ` +
          `${number(attempt.bad)} bad, ${number(attempt.unjudged)} unjudged`,
        `attempt ${attempt.number}, since ${time(attempt.since)}`,
      ],
      [
        "Lifetime",
        `calls ${tallyLabel(lifetime.calls)}; ${number(lifetime.denied)} denied`,
        `runs ${tallyLabel(lifetime.runs)}`,
      ],
      [
        "Reviews",
        review_time &&
          `${seconds(review_time.median_seconds)} each, the median of the last ${number(review_time.reviews)}`,
      ],
      ["Demotion", ...demotionLines(standing.demotion, bar.unit)],
      ["Bar", ...barLines(bar)],
    ]),
  );
}

function nextFields(next: NextRung | null): Field[] {
  if (next === null) return [["Next rung", "none: it is at its ceiling"]];
  const days = next.days_needed
    ? `, about ${count(Math.max(1, Math.round(next.days_needed)), "day")} at this pace`
    : "";
  return [
    [
      "Next rung",
      `${next.rung}, which needs a true success rate above ${percent(next.success)}`,
      [progressBar(next.progress, 30), next.ready ? toned("green", "  earned, ready to sign") : ""],
    ],
    ["Needs", next.ready ? null : `${count(next.reviews_needed, "more clean review")}${days}`],
    ["Cycles", next.cycles_needed > 0 ? `${number(next.cycles)} ended, ${number(next.cycles_needed)} needed` : null],
    ["Board", next.board_result === undefined ? null : (next.board_result ?? "no result")],
    ["Blocked by", ...next.blockers.map(({ message }) => message)],
  ];
}

function demotionLines(outlook: DemotionOutlook | null, unit: string): Text[] {
  if (outlook === null) return ["none by evidence: it is at or below its floor"];
  const { rate, judged, total } = outlook.detection;
  const inAll = total === null || total === judged ? "" : ` (${number(Math.round(total))} in all)`;
  return [
    `to ${outlook.to} after ${count(outlook.bad_in_a_row, `bad ${unit}`)} in a row`,
    total === null
      ? "nothing is audited, so a decline would go unseen"
      : `a fall to ${percent(rate)} is caught in about ${count(Math.round(judged), `judged ${unit}`)}${inAll}`,
  ];
}
