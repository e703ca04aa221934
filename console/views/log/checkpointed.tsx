import type { ReactElement } from "react";
import type { CheckpointedRun } from "../../../src/api/checkpoints.js";
import {
  countEffects,
  countFailures,
  describeBudget,
  effectLabel,
  KIND_WORDS,
  type Label,
  runLabel,
  segmentLabel,
  UNDONE_STATE,
} from "../../../src/api/run-account.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Badge, Labelled } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { LongText, Text } from "../../ui/text.js";
import { Facts, Output } from "../../ui/values.js";
import { EFFECTS } from "../../words/decisions.js";
import { capital, count } from "../../words/figures.js";

interface Props {
  run: CheckpointedRun;
  minor?: boolean;
}

export function CheckpointedRecord({
  agent,
  run,
  minor,
}: {
  agent: string;
  run: string;
  minor?: boolean;
}): ReactElement {
  const read = useRead(["checkpointed run", agent, run], () => api.getCheckpointedRun(agent, run), "slow");
  return (
    <Loaded read={read}>
      {(found) => (
        <>
          <Course run={found} minor={minor} />
          {found.effects.length > 0 && <Effects run={found} minor={minor} />}
          {found.failures.length > 0 && <Failures run={found} minor={minor} />}
          <LastGoodState run={found} minor={minor} />
        </>
      )}
    </Loaded>
  );
}

function Mark({ as: [words, tone] }: { as: Label }): ReactElement {
  return <Badge tone={tone}>{capital(words)}</Badge>;
}

function Course({ run, minor }: Props): ReactElement {
  const { plan, summary, decision, saved, of } = run;
  return (
    <Section title="Checkpoints" minor={minor} aside={`${saved} of ${count(of, "segment")} passed`}>
      <Facts
        of={{
          Status: (
            <>
              <Mark as={runLabel(run)} /> <Text>{summary}</Text>{" "}
              {decision && <a href={to.decision(decision)}>See that call</a>}
            </>
          ),
          "Done when": plan?.done ?? "The plan has been erased.",
          "Budget used": capital(describeBudget(run)),
        }}
      />
      {plan && (
        <Table
          label="Segments"
          rows={plan.segments.map((segment, at) => ({ ...segment, place: at + 1 }))}
          keyOf={({ place }) => place}
          columns={[
            { head: "Segment", cell: ({ place, name }) => <Text>{`${place}. ${name}`}</Text> },
            { head: "Done when", kind: "wide", cell: ({ done }) => <LongText>{done}</LongText> },
            { head: "Status", cell: ({ place }) => <Mark as={segmentLabel(run, place)} /> },
          ]}
        />
      )}
    </Section>
  );
}

function Effects({ run, minor }: Props): ReactElement {
  return (
    <Section title="Effects" minor={minor} aside={countEffects(run)}>
      <Table
        label="Effects"
        rows={run.effects}
        keyOf={({ decision }) => decision}
        columns={[
          { head: "Segment", cell: ({ segment }) => segment },
          {
            head: "Call",
            kind: "wide",
            cell: ({ decision, tool, effect }) => (
              <>
                <a href={to.decision(decision)}>
                  <Text>{tool}</Text>
                </a>{" "}
                {effect === "irreversible" && <Labelled as={EFFECTS[effect]} />}
              </>
            ),
          },
          {
            head: "Arguments",
            kind: "wide",
            cell: ({ args }) => args && <LongText>{JSON.stringify(args)}</LongText>,
          },
          {
            head: "Now",
            cell: (each) => (
              <>
                <Mark as={effectLabel(each)} />{" "}
                {each.undo && <a href={to.decision(each.undo.decision)}>See the undo</a>}
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Failures({ run, minor }: Props): ReactElement {
  return (
    <Section title="Latest failures" minor={minor} aside={capital(countFailures(run))}>
      <Table
        label="Failures"
        rows={run.failures.map((failure, at) => ({ ...failure, at }))}
        keyOf={({ at }) => at}
        columns={[
          { head: "Segment", cell: ({ segment }) => segment },
          { head: "Attempt", cell: ({ attempt }) => attempt },
          { head: "Kind", cell: ({ kind }) => <Badge>{capital(KIND_WORDS[kind])}</Badge> },
          { head: "Reason", kind: "wide", cell: ({ reason }) => <LongText>{reason ?? "None on record."}</LongText> },
        ]}
      />
    </Section>
  );
}

function LastGoodState({ run: { state, erased, saved, cause }, minor }: Props): ReactElement {
  return (
    <Section title="Last good state" minor={minor} aside={saved > 0 ? `After segment ${saved}` : "As the run began"}>
      {erased ? <p className="muted">It has been erased.</p> : <Output of={state} />}
      {!erased && cause !== null && saved > 0 && <p className="muted">{UNDONE_STATE}</p>}
    </Section>
  );
}
