import type { ReactElement } from "react";
import { whyBlocked, whySetAside } from "../../../src/api/cycle-words.js";
import type { CycleScore, Eval, EvalCycle, Threshold } from "../../../src/api/evals.js";
import { describeThreshold } from "../../../src/api/thresholds.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useEvals, useRead } from "../../data/reads.js";
import { Labelled } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Loaded } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { Facts } from "../../ui/values.js";
import { cost, describeFigure, FAULTS, LEVELS, measuresOf } from "../../words/evals.js";
import { count, exactTime, number } from "../../words/figures.js";
import { Verdict } from "./cycles.js";
import { Examples } from "./examples.js";
import { Result } from "./trends.js";

export function CyclePage({ id }: { id: string }): ReactElement {
  const read = useRead(["cycle", id], () => api.getEvalCycle(id), "slow");
  const itsEval = useEvals().data?.find(({ name }) => name === read.data?.eval);
  return (
    <Page
      title={read.data ? `${read.data.eval}: ${read.data.cycle}` : "Cycle"}
      up={["Cycles", to.cycles()]}
      about={read.data && <Verdict of={read.data} />}
    >
      <Loaded read={read}>
        {(cycle) => (
          <>
            {cycle.status === "open" ? (
              <Empty title="It has no scores yet">
                It is being scored, or its run was cut short. The same `rungs eval` resumes it, and pays for no reply
                twice.
              </Empty>
            ) : (
              <>
                <Consequences cycle={cycle} />
                {cycle.scored_at !== null && (
                  <>
                    <Scores cycle={cycle} />
                    <Examples cycle={cycle.id} definition={itsEval?.definition} />
                  </>
                )}
              </>
            )}
            {itsEval && itsEval.moves.length > 0 && <Moves moves={itsEval.moves} frozenIn={cycle.policy_version} />}
            <Provenance cycle={cycle} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Consequences({ cycle }: { cycle: EvalCycle }): ReactElement {
  const { status, blocked, receipt, resumable, judges_degraded } = cycle;
  const demotion = receipt && (
    <a className="button" href={to.receipt(receipt)}>
      See the receipt
    </a>
  );
  return (
    <>
      {cycle.abandoned && (
        <Notice tone={blocked ? "bad" : "warn"}>
          {blocked && <strong>Do not publish. </strong>}
          <Text>{`${cycle.abandoned.by} gave it up${cycle.scored_at ? "" : " before it was scored"}, so it never passes.`}</Text>
        </Notice>
      )}
      {status === "degraded" && (
        <Notice tone={blocked ? "bad" : "warn"} action={demotion}>
          <strong>{blocked ? "Do not publish." : "Publication is not blocked."}</strong>{" "}
          {blocked ? `A ${whyBlocked(cycle)}.` : "No scorer that fell short had earned the right to block."}
          {receipt && " The action was demoted for it."}
        </Notice>
      )}
      {cycle.scores
        .flatMap((score) => whySetAside(score) ?? [])
        .map((why) => (
          <Notice key={why} tone="warn">
            <Text>{why}</Text>
          </Notice>
        ))}
      {judges_degraded.map(({ judge, asked, failed, cause }) => (
        <Notice key={judge} tone="warn">
          <strong>
            <Text>{`The judge ${judge} failed on ${number(failed)} of ${number(asked)}.`}</Text>
          </strong>{" "}
          <Sentence>{FAULTS[cause]}</Sentence>
        </Notice>
      ))}
      {resumable && (
        <Notice>
          Something went unmeasured, so the same items may be scored again once the cause is mended. A miss stays a
          miss.
        </Notice>
      )}
    </>
  );
}

function Scores({ cycle }: { cycle: EvalCycle }): ReactElement {
  const name = (score: CycleScore): ReactElement => (
    <a href={to.scorer(cycle.eval, score.name)}>
      <Text>{score.name}</Text>
    </a>
  );
  const figures = (score: CycleScore): string =>
    [...new Set(measuresOf(score).map((measure) => describeFigure(score, measure)))].join(", ");
  const scored = ({ of, scored }: CycleScore): ReactElement => (
    <>
      {number(scored)} of {number(of)}
      {scored < of && <p className="fault">{number(of - scored)} got no score</p>}
    </>
  );
  return (
    <Section title="Scores" aside="Checks score every item, and judges a sample">
      <Table
        label="Scores"
        rows={cycle.scores}
        keyOf={(score) => score.name}
        columns={[
          { head: "Scorer", cell: name, kind: "wide" },
          { head: "Score", cell: (score) => <strong>{figures(score)}</strong> },
          { head: "Threshold", cell: ({ threshold }) => limitsOf(threshold) },
          { head: "Result", cell: (score) => <Result of={score} /> },
          { head: "Scored", cell: scored, kind: "number" },
          { head: "Failed", cell: (score) => score.scored > 0 && number(score.failed), kind: "number" },
          { head: "Level at the time", cell: ({ level }) => <Labelled as={LEVELS[level]} /> },
        ]}
      />
    </Section>
  );
}

function limitsOf(threshold: Threshold | null): string {
  return threshold ? describeThreshold(threshold) : "None";
}

function Moves({ moves, frozenIn }: { moves: Eval["moves"]; frozenIn: number }): ReactElement {
  return (
    <Section title="Who set the thresholds" aside="A move never rescues a cycle that came before it">
      <Table
        label="Changes of thresholds"
        rows={moves.toReversed()}
        keyOf={({ policy_version, name }) => `${policy_version} ${name}`}
        columns={[
          { head: "Scorer", cell: ({ name }) => <Text>{name}</Text>, kind: "wide" },
          { head: "From", cell: ({ from }) => limitsOf(from) },
          { head: "To", cell: (move) => limitsOf(move.to) },
          { head: "By", cell: ({ by }) => <Text>{by}</Text> },
          {
            head: "When",
            cell: ({ time, policy_version }) => (
              <>
                <a href={to.policy(policy_version)}>{exactTime(time)}</a>
                <p className="muted">{policy_version > frozenIn ? "After" : "Before"} this cycle</p>
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Provenance({ cycle }: { cycle: EvalCycle }): ReactElement {
  const { id, agent, action, version, source, items, sampled, disputed, outcomes, by, scored_at } = cycle;
  return (
    <Section title="Where it came from">
      <Facts
        of={{
          Action: (
            <a href={to.action(cycle)}>
              <Text>{action}</Text>
            </a>
          ),
          Agent: `${agent}, version ${version}`,
          Items:
            scored_at &&
            `${number(items)} from ${source === "file" ? "a file" : "the ledger"}; ${number(sampled)} sampled, and the judges disagreed on ${number(disputed)}`,
          Cost: cycle.cost === null && scored_at ? "Not known, since a judge has no price" : cost(cycle),
          Outcomes: outcomes > 0 && `Recorded on ${count(outcomes, "call")}`,
          Thresholds: <a href={to.policy(cycle.policy_version)}>Frozen from policy version {cycle.policy_version}</a>,
          [scored_at ? "Scored" : "Opened"]: `${exactTime(scored_at ?? cycle.opened_at)}, by ${by}`,
          Id: <code>{id}</code>,
        }}
      />
    </Section>
  );
}
