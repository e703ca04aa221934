import type { ReactElement } from "react";
import type { Eval, Scorer } from "../../../src/api/evals.js";
import { describeThreshold } from "../../../src/api/thresholds.js";
import { to } from "../../data/places.js";
import { useEvals } from "../../data/reads.js";
import { Labelled } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Figure, Page, Section } from "../../ui/page.js";
import { Empty, Loaded } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { Facts } from "../../ui/values.js";
import { LEVEL_MEANING, LEVELS } from "../../words/evals.js";
import { capital, count, percent } from "../../words/figures.js";
import { AGREEMENT_COLUMNS, errorsOf, kappaOf, recallOf } from "./agreement.js";
import { knownFailures, Warnings } from "./judges.js";

export function ScorerPage({ of, name }: { of: string; name: string }): ReactElement {
  const read = useEvals();
  const itsEval = read.data?.find((each) => each.name === of);
  const scorer = itsEval?.scorers.find((each) => each.name === name);
  const about = scorer && (
    <>
      <Labelled as={LEVELS[scorer.level]} />
      <Text>{`A ${scorer.kind} of ${of}. ${LEVEL_MEANING[scorer.level]}`}</Text>
    </>
  );
  return (
    <Page title={name} up={["Judges", to.judges()]} about={about}>
      <Loaded read={read}>
        {() =>
          itsEval && scorer ? (
            <Record of={itsEval} scorer={scorer} />
          ) : (
            <Empty title="The policy has no such check or dial">
              It may have been renamed or removed. The cycles that it scored are still on record.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Record({ of, scorer }: { of: Eval; scorer: Scorer }): ReactElement {
  const { agreement, recall, needs, level, judges, history } = scorer;
  const { trust, dials, panel } = of.definition;
  const threshold = of.thresholds.find(({ name }) => name === scorer.name);
  const readings = {
    Kappa: kappaOf(agreement),
    "False passes": errorsOf(agreement, "false_pass"),
    "False fails": errorsOf(agreement, "false_fail"),
    Recall: recallOf(scorer, knownFailures(of, scorer)),
  };
  const model = ({ judge }: Scorer["judges"][number]): ReactElement => (
    <>
      <Text>{judge}</Text>
      <p className="muted">
        <Text>{panel.find(({ name }) => name === judge)?.model ?? ""}</Text>
      </p>
    </>
  );
  return (
    <>
      {scorer.kind === "dial" && <Warnings of={of} />}
      {recall && recall.missed.length > 0 && (
        <Notice tone="warn">
          <Text>{`It missed these known failures: ${recall.missed.join(", ")}.`}</Text>
        </Notice>
      )}
      <div className="figures">
        {Object.entries(readings).map(([label, [figure, basis]]) => (
          <Figure key={label} label={label} value={figure}>
            {basis}
          </Figure>
        ))}
      </div>
      <Facts
        of={{
          [level === "report_only" ? "To count, it needs" : "To block, it needs"]: needs.length > 0 && (
            <Sentence>{needs.map((need) => `${capital(need)}.`).join("\n")}</Sentence>
          ),
          "Each step up takes": `A kappa that is surely ${trust.kappa} or more, labels in ${count(trust.cycles, "cycle")}, and a recall of ${percent(trust.recall)}`,
          Threshold: threshold ? describeThreshold(threshold) : "None",
          Rubric: dials.find(({ name }) => name === scorer.name)?.rubric,
        }}
      />
      {judges.length > 0 && (
        <Section title="Each model alone" aside="Only the panel's score is used, so only the panel has a level">
          <Table<Scorer["judges"][number]>
            label="Models"
            rows={judges}
            keyOf={({ judge }) => judge}
            columns={[{ head: "Judge", cell: model, kind: "wide" }, ...AGREEMENT_COLUMNS]}
          />
        </Section>
      )}
      <Section title="History">
        {history.length === 0 ? (
          <p className="muted">
            It has only ever reported. <a href={to.labelling({ eval: of.name })}>Labels</a> are how it climbs.
          </p>
        ) : (
          <ol className="timeline">
            {history.toReversed().map(({ time, to: reached, why }) => (
              <li key={`${time} ${reached} ${why}`} className={reached === "report_only" ? "bad" : "good"}>
                <strong>{LEVELS[reached][0]}</strong>{" "}
                <span className="muted">
                  <Ago time={time} />
                </span>
                <p>
                  <Sentence>{`${capital(why)}.`}</Sentence>
                </p>
              </li>
            ))}
          </ol>
        )}
      </Section>
    </>
  );
}
