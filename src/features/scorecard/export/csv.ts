import type { Rate } from "../../../api/evals.js";
import type { Scorecard, ScorecardGroup } from "../../../api/scorecard.js";
import { NOT_MEASURED, notesOf, reachCells, scopeOf } from "../../../api/scorecard-words.js";
import { csvLine } from "../../../documents/csv.js";

const COLUMNS = [
  "scope",
  "agent",
  "action",
  "version",
  "period",
  "figure",
  "value",
  "count",
  "of",
  "low",
  "high",
  "note",
] as const;
type Line = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** A line for each figure, named by its path in the JSON. One that is not measured has an empty value. */
export function scorecardCsv(scorecard: Scorecard): string {
  const { overall, groups, criteria } = scorecard;
  const lines: Line[] = [
    ...linesOf("overall", overall),
    ...criteria.map(({ agent, text, runs }) => ({
      scope: "overall",
      agent,
      figure: "criterion",
      count: runs,
      note: text,
    })),
    ...[scopeOf(scorecard), ...notesOf(scorecard)].map((note) => ({ scope: "overall", figure: "note", note })),
    ...groups.flatMap((group) => linesOf("group", group)),
  ];
  const rows = lines.map((line) => csvLine(COLUMNS.map((column) => line[column])));
  return `${[COLUMNS.join(), ...rows].join("\r\n")}\r\n`;
}

function linesOf(scope: string, card: ScorecardGroup): Line[] {
  const { agent, action, version, period, runs, result, interventions, verification, recovery, cost } = card;
  const { blast_radius, detectability } = card;
  const plain = (figure: string, value: number | null | undefined, of?: number): Line => {
    const gap = card.not_measured.findLast((each) => figure.startsWith(each.figure));
    return { figure, value, of, note: typeof value === "number" ? "" : `${NOT_MEASURED}. ${gap?.needs ?? ""}`.trim() };
  };
  const rate = (figure: string, given: Rate | null): Line => (given ? { figure, ...given } : plain(figure, null));
  const each = (prefix: string, values: object | null, of?: number): Line[] =>
    Object.entries(values ?? {}).map(([name, value]) => plain(`${prefix}.${name}`, value, of));
  const { rate: accepted, ...verdicts } = result;
  const { active_minutes_per_accepted, waiting_minutes_per_accepted, at_least: untimed, ...minutes } = verification;
  const { recovered, failure_kinds, ...times } = recovery;
  const { per_accepted, at_least: uncosted, ...parts } = cost;
  const floor = (line: Line, at_least: boolean): Line => ({ ...line, note: line.note || (at_least ? "at least" : "") });
  const lines = [
    ...(["runs", "single_calls", "reused_names"] as const).map((name) => plain(name, card[name])),
    rate("result.rate", accepted),
    ...each("result", verdicts, runs),
    plain("interventions.per_run", interventions.per_run, interventions.runs),
    ...each("interventions.by_kind", interventions.by_kind, interventions.touches),
    ...each("interventions.by_initiator", interventions.by_initiator, interventions.touches),
    ...(interventions.tcr?.map((tcr) => rate(`interventions.tcr.${tcr.k}`, tcr)) ?? [plain("interventions.tcr", null)]),
    floor(plain("verification.active_minutes_per_accepted", active_minutes_per_accepted, result.accepted), untimed),
    plain("verification.waiting_minutes_per_accepted", waiting_minutes_per_accepted, result.accepted),
    ...each("verification", minutes),
    ...each("recovery", times, recovered?.count),
    rate("recovery.recovered", recovered),
    ...each("recovery.failure_kinds", failure_kinds),
    rate("blast_radius.irreversible", blast_radius.irreversible),
    plain("blast_radius.most_irreversible", blast_radius.most_irreversible?.calls),
    ...blast_radius.reach.flatMap((reach) => {
      const note = reachCells(reach).slice(0, 3).join(" · ");
      return (["most", "allowed"] as const).map((name) => ({
        figure: `blast_radius.reach.${name}`,
        value: reach[name],
        note,
      }));
    }),
    floor(plain("cost.per_accepted", per_accepted, result.accepted), uncosted),
    ...each("cost", parts),
    plain("detectability.mean_reviews_passed", detectability.mean_reviews_passed, detectability.passed_review?.of),
    rate("detectability.passed_review", detectability.passed_review),
    ...each("detectability.by_reviews_passed", detectability.by_reviews_passed, detectability.passed_review?.of),
    ...card.warnings.map(({ code, runs: value, message }) => ({
      figure: `warnings.${code}`,
      value,
      of: runs,
      note: message,
    })),
  ];
  return lines.map((line) => ({ scope, agent, action, version, period, ...line }));
}
