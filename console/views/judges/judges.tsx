import type { ReactElement } from "react";
import type { Eval, Scorer } from "../../../src/api/evals.js";
import { showUnseen } from "../../../src/api/unseen.js";
import { to } from "../../data/places.js";
import { useEvals } from "../../data/reads.js";
import { Labelled } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Loaded } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { LEVELS } from "../../words/evals.js";
import { count } from "../../words/figures.js";
import { AGREEMENT_COLUMNS, Read, recallOf } from "./agreement.js";

export function Judges(): ReactElement {
  return (
    <Page
      title="Judges"
      about="Each check and dial starts by reporting. By agreeing with people's labels, it earns the right to count and then to block."
    >
      <Loaded read={useEvals()}>
        {(evals) =>
          evals.length === 0 ? (
            <Empty title="No check or judge yet">
              Add `judges` and `evals` to the policy, and apply it. `rungs init --preset pipeline` writes an example.
            </Empty>
          ) : (
            <>
              {evals.map((each) => (
                <Scorers key={each.name} of={each} />
              ))}
              <p className="muted">
                Kappa is agreement with people beyond chance: 1 is perfect, and 0 is guessing. A false pass is an item
                that people failed and the scorer passed. Ranges and upper limits are those of 95% intervals.
              </p>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

export function knownFailures({ definition }: Eval, { name }: Scorer): number {
  return definition.known_failures.filter(({ fails }) => fails.includes(name)).length;
}

export function Warnings({ of: { warnings } }: { of: Eval }): ReactElement[] {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      <Sentence>{warning}</Sentence>
    </Notice>
  ));
}

function Scorers({ of: each }: { of: Eval }): ReactElement {
  const { name, agent, action, scorers, evidence, awaiting_labels } = each;
  const nameOf = (scorer: Scorer): ReactElement => (
    <>
      <a href={to.scorer(name, scorer.name)}>
        <Text>{scorer.name}</Text>
      </a>{" "}
      <span className="muted">{scorer.kind}</span>
      {scorer.needs.length > 0 && (
        <p className="muted">
          <Sentence>{`Still takes ${scorer.needs.join("; ")}.`}</Sentence>
        </p>
      )}
    </>
  );
  const aside = (
    <span className="about">
      <Text>{`${agent} · ${action}`}</Text>
      <a href={to.cycles({ eval: name })}>See its cycles</a>
      {awaiting_labels > 0 && <a href={to.labelling({ eval: name })}>{count(awaiting_labels, "item")} to label</a>}
    </span>
  );
  return (
    <Section title={showUnseen(name)} aside={aside}>
      <Warnings of={each} />
      <Table<Scorer>
        label={showUnseen(`Scorers of ${name}`)}
        rows={scorers}
        keyOf={(scorer) => scorer.name}
        columns={[
          { head: "Scorer", cell: nameOf, kind: "wide" },
          { head: "Level", cell: ({ level }) => <Labelled as={LEVELS[level]} /> },
          ...AGREEMENT_COLUMNS,
          { head: "Recall", cell: (scorer) => <Read as={recallOf(scorer, knownFailures(each, scorer))} /> },
        ]}
      />
      <Notice tone={evidence.counts ? "good" : "plain"}>
        <strong>Verdicts {evidence.counts ? "count" : "do not count"} as outcomes.</strong>{" "}
        <Sentence>{evidence.note}</Sentence>
      </Notice>
    </Section>
  );
}
