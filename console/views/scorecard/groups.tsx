import type { ReactElement } from "react";
import type { Scorecard, ScorecardGroup } from "../../../src/api/scorecard.js";
import { groupName, NOT_MEASURED, rowsOf, share } from "../../../src/api/scorecard-words.js";
import { type Place, to, usePlace } from "../../data/places.js";
import { Section } from "../../ui/page.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { count, number } from "../../words/figures.js";
import { DAY_MS, dayOf } from "./filters.js";

const HEADS = ["Accepted", "Touches", "Verification", "Recovery", "Irreversible", "Cost"];

/** In the order of the rows: what each figure is out of. Failures are told even when none has a time to show. */
function denominatorsOf(group: ScorecardGroup): (string | null)[] {
  const { result, interventions, verification, recovery, blast_radius, cost } = group;
  const accepted = `${number(result.accepted)} accepted`;
  const { recovered } = recovery;
  return [
    result.rate && `${share(result.rate.low)}–${share(result.rate.high)}`,
    interventions.per_run === null ? null : count(interventions.runs, "run"),
    verification.active_minutes_per_accepted === null ? null : accepted,
    recovered && `${number(recovered.count)} of ${number(recovered.of)} recovered`,
    blast_radius.irreversible && count(blast_radius.irreversible.of, "call"),
    cost.per_accepted === null ? null : accepted,
  ];
}

export function Groups({ scorecard: { overall, groups, query } }: { scorecard: Scorecard }): ReactElement {
  const given = usePlace().query;
  // A group that is opened goes on bearing only its share of the set-up.
  const place = { ...given, setup_runs: given.setup_runs ?? (given.setup_cost && overall.runs) };
  const rows = groups.map((group) => ({ group, figures: rowsOf(group), outOf: denominatorsOf(group) }));
  return (
    <Section title={`By ${query.group_by?.join(" and ")}`} aside="Open one for all of its figures and warnings">
      <Table
        label="Groups"
        rows={rows}
        keyOf={({ group: { agent, action, version, period } }) => JSON.stringify([agent, action, version, period])}
        columns={[
          {
            head: "Group",
            kind: "wide",
            cell: ({ group }) => (
              <>
                {group.action === null || group.version === null ? (
                  <Text>{groupName(group)}</Text>
                ) : (
                  <a href={to.scorecard({ ...place, group: undefined, ...narrowedTo(group, query) })}>
                    <Text>{groupName(group)}</Text>
                  </a>
                )}
                <p className="muted">{count(group.runs, "run")}</p>
              </>
            ),
          },
          ...HEADS.map((head, at) => ({
            head,
            kind: "number" as const,
            cell: ({ figures, outOf }: (typeof rows)[number]) => (
              <>
                {figures[at]?.value}
                <p className="muted">{outOf[at] ?? NOT_MEASURED}</p>
              </>
            ),
          })),
        ]}
      />
    </Section>
  );
}

/** A period at the edge of the scorecard is narrowed to the part that was in it. */
function narrowedTo({ agent, action, version, period }: ScorecardGroup, query: Scorecard["query"]): Place["query"] {
  const names = { agent: agent ?? query.agent, action: action ?? query.action, version: version ?? query.version };
  if (period === undefined) return names;
  const start = new Date(period);
  const end = query.group_by?.includes("month")
    ? Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1)
    : start.getTime() + (query.group_by?.includes("week") ? 7 : 1) * DAY_MS;
  const [since, until] = [
    [dayOf(start.getTime()), query.since],
    [dayOf(end), query.until],
  ].map((days) => days.filter(Boolean).sort());
  return { ...names, since: since?.at(-1), until: until?.[0] };
}
