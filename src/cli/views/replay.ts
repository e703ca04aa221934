import { RUNGS } from "../../api/common.js";
import type { ReplayedAction, ReplayReport } from "../../features/replay/replay.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent, someOf, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { rungLabel } from "./labels.js";

export function replayView({ rows, unpicked, unpicked_share, evals_ignored, actions }: ReplayReport): Text[] {
  const share = percent(Math.round(unpicked_share * 1000) / 1000);
  const gaps = unpicked === 0 ? "" : ` ${number(unpicked)} (${share}) had no outcome, and count as not picked.`;
  return paragraphs(
    wrap(`Replayed ${count(rows, "row")}.${gaps} Nothing was stored.`),
    actions.length > 0 ? table(["AGENT", "ACTION", "ENDS AT", "JUDGED", "TO NEXT RUNG"], actions.map(endOf)) : [],
    ...actions.filter(({ changes }) => changes.length > 0).map(changesOf),
    actions.every(({ changes }) => changes.length === 0) ? ["No rung would have changed."] : [],
    evals_ignored.length > 0
      ? wrap(
          `A replay ignores \`evals\`. In use, a promotion of ${someOf(evals_ignored)} also needs a recorded board result.`,
        )
      : [],
  );
}

function endOf({ agent, action, rung, basis, good, bad, reviews_needed }: ReplayedAction): { cells: Text[] } {
  const judged = `${number(good)}/${number(good + bad)} good`;
  return { cells: [agent, action, rungLabel(rung, basis), judged, outlook(reviews_needed)] };
}

function outlook(reviews: number | null): Text {
  if (reviews === null) return toned("dim", "at its ceiling");
  return reviews === 0 ? "enough reviews" : count(reviews, "clean review");
}

function changesOf({ agent, action, changes }: ReplayedAction): Text[] {
  const rows = changes.map(({ row, time: at, version, from, to, cause }) => {
    const tone = RUNGS.indexOf(to) > RUNGS.indexOf(from) ? "green" : "red";
    return { cells: [number(row), time(at), version, [`${from} → `, toned(tone, to)], cause] };
  });
  return [toned("bold", `${agent} ${action}`), ...table(["ROW", "TIME", "VERSION", "CHANGE", "CAUSE"], rows)];
}
