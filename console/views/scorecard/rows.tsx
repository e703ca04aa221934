import type { ReactElement } from "react";
import type { ScorecardFigures, ScorecardReach, ScorecardWarning } from "../../../src/api/scorecard.js";
import { NOT_MEASURED, reachCells, rowsOf } from "../../../src/api/scorecard-words.js";
import { to } from "../../data/places.js";
import { Badge } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { capital } from "../../words/figures.js";

const SIGNS: Record<ScorecardWarning["code"], string> = {
  people_left_out: "People's work",
  silence: "Silence",
  rework: "Rework",
  own_claim: "The agent's own claim",
};

export function Rows({ card }: { card: ScorecardFigures }): ReactElement {
  return (
    <dl className="card scorecard">
      {rowsOf(card).map(({ title, value, unit, details, needs }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>
            {value === null ? <Badge tone="warn">{capital(NOT_MEASURED)}</Badge> : <strong>{value}</strong>}
            <p className="muted">{unit}</p>
          </dd>
          <dd>
            {details.map((line) => (
              <p key={line}>{line}</p>
            ))}
            {needs.map((line) => (
              <p key={line} className="muted">
                <Sentence>{line}</Sentence>
              </p>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Warnings({ card: { warnings } }: { card: ScorecardFigures }): ReactElement | null {
  if (warnings.length === 0) return null;
  return (
    <Section
      title="Signs of pseudo-autonomy"
      aside="Ways in which these runs could look more autonomous than they were"
    >
      <Notice tone="warn">
        <div className="stack">
          {warnings.map(({ code, message }) => (
            <p key={message}>
              <strong>{SIGNS[code]}.</strong> {message}
            </p>
          ))}
        </div>
      </Notice>
    </Section>
  );
}

export function Reach({ card }: { card: ScorecardFigures }): ReactElement | null {
  const { reach } = card.blast_radius;
  if (reach.length === 0) return null;
  const words = (each: ScorecardReach, column: number): string => reachCells(each)[column] ?? "";
  return (
    <Section title="Blast radius" aside="Only a limit for each run bounds a run">
      <Table
        label="Blast radius"
        rows={reach}
        keyOf={({ agent, action, sum }) => JSON.stringify([agent, action, sum])}
        columns={[
          {
            head: "Action",
            kind: "wide",
            cell: (each) => (
              <>
                <Text>{words(each, 1)}</Text>{" "}
                <span className="muted">
                  <Text>{each.agent}</Text>
                </span>
              </>
            ),
          },
          { head: "Measure", cell: (each) => <Text>{words(each, 2)}</Text> },
          {
            head: "Most in one run",
            kind: "number",
            cell: (each) =>
              each.run === null ? words(each, 3) : <a href={to.run(each.agent, each.run)}>{words(each, 3)}</a>,
          },
          {
            head: "The policy allows a run",
            kind: "number",
            cell: (each) =>
              each.allowed === "unbounded" ? <Badge tone="warn">{capital(words(each, 5))}</Badge> : words(each, 5),
          },
        ]}
      />
    </Section>
  );
}
