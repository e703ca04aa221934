import type { Scorecard, ScorecardFigures } from "../../api/scorecard.js";
import {
  groupName,
  NOT_MEASURED,
  notesOf,
  REACH_COLUMNS,
  reachCells,
  rowsOf,
  scopeOf,
} from "../../api/scorecard-words.js";
import { type Field, fields, paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function scorecardView(scorecard: Scorecard): Text[] {
  const { overall, groups, criteria } = scorecard;
  if (overall.runs === 0) return wrap(`Nothing to score: ${scopeOf(scorecard)}.`);
  const { reach } = overall.blast_radius;
  const headings = REACH_COLUMNS.map((heading) => heading.toUpperCase());
  return paragraphs(
    wrap(toned("bold", `Scorecard: ${scopeOf(scorecard)}`)),
    cardView(overall, true),
    reach.length === 0
      ? []
      : table(
          headings,
          reach.map((each) => ({ cells: reachCells(each) })),
        ),
    ...groups.map((group) => [
      ...wrap(toned("bold", `${groupName(group)}: ${count(group.runs, "run")}`)),
      ...cardView(group, false),
    ]),
    criteria.flatMap(({ agent, text, runs }) => wrap(`Criterion for ${count(runs, "run")} of ${agent}: ${text}`)),
    notesOf(scorecard).flatMap((note) => wrap(toned("dim", note))),
  );
}

/** What would measure a missing figure is said once, for the whole. */
function cardView(card: ScorecardFigures, advise: boolean): Text[] {
  const rows = rowsOf(card).map(
    ({ title, value, unit, details, needs }): Field => [
      title,
      value === null ? toned("yellow", NOT_MEASURED) : [toned("bold", value), ` ${unit}`],
      ...details,
      ...(advise ? needs.map((need) => toned("dim", need)) : []),
    ],
  );
  return fields([...rows, ["Warnings", ...card.warnings.map(({ message }) => toned("yellow", message))]]);
}
