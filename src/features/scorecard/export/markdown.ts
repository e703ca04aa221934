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
import { bullets, code, fitted, table } from "../../../documents/markdown.js";
import { count } from "../../../policy/wording.js";

const LONGEST_TEXT = 1000;

export function scorecardMarkdown(scorecard: Scorecard): string {
  const { overall, groups, criteria } = scorecard;
  const blocks = [
    "# Scorecard",
    code(scopeOf(scorecard), LONGEST_TEXT),
    ...cardBlocks(overall),
    ...groups.flatMap((group) => [
      `## ${code(groupName(group), LONGEST_TEXT)}: ${count(group.runs, "run")}`,
      ...cardBlocks(group),
    ]),
    "## How the runs were counted",
    list([
      ...criteria.map(
        ({ agent, text, runs }) => `Criterion for ${count(runs, "run")} of ${code(agent)}: ${code(text, LONGEST_TEXT)}`,
      ),
      ...notesOf(scorecard),
    ]),
  ];
  return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}

function cardBlocks(card: ScorecardFigures): string[] {
  const rows = rowsOf(card).map(({ title, value, unit, details, needs }) => [
    title,
    value === null ? NOT_MEASURED : `**${value}** ${unit}`,
    // GitHub would take TCR@1 for an address.
    [...details.map((detail) => `${detail}.`), ...needs].join(" ").replace(/TCR@\w+/g, "`$&`"),
  ]);
  const reach = card.blast_radius.reach.map((each) =>
    reachCells(each).map((cell, column) => (column === 3 || column === 5 ? cell : code(cell))),
  );
  return [
    fitted(table(["Row", "Figure", "Behind it"], rows, "row"), Infinity),
    list(card.warnings.map(({ message }) => `**Warning:** ${message}`)),
    reach.length === 0 ? "" : fitted(table(REACH_COLUMNS, reach, "measure"), Infinity),
  ];
}

function list(items: string[]): string {
  return fitted(bullets(items, "line"), Infinity);
}
