import type { ReactElement } from "react";
import type { Challenge } from "../../../src/api/challenges.js";
import type { ActionRef } from "../../../src/api/reports.js";
import { api } from "../../data/http.js";
import { to, usePlace } from "../../data/places.js";
import { useList, useOpenChallenges } from "../../data/reads.js";
import { Labelled, RungLabel } from "../../ui/badge.js";
import { Choice } from "../../ui/filters.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { contest, isOpen, STATUSES, tally } from "../../words/challenges.js";
import { number } from "../../words/figures.js";

export function Challenges(): ReactElement {
  const open = usePlace().query.state === "open";
  const list = useList("challenges", api.listChallenges, { open }, "slow");
  const empty = (
    <Empty title={open ? "No challenge is open" : "No challenge yet"}>
      When a model or a prompt changes, `rungs challenge open` lets the new version try for the old one's rung.
    </Empty>
  );
  return (
    <Page title="Challenges" about="A new version takes over a rung by doing as well on the same inputs, judged blind.">
      <div className="filters">
        <Choice name="state" all="All challenges" options={[["open", "Open"]]} />
      </div>
      <Listed list={list} empty={empty}>
        {(challenges) => <ChallengeTable challenges={challenges} />}
      </Listed>
    </Page>
  );
}

/** Nothing, for an action that has none. */
export function OpenChallenges({ of: { agent, action } }: { of: ActionRef }): ReactElement | null {
  const its = useOpenChallenges().filter((each) => each.agent === agent && each.action === action);
  return its.length === 0 ? null : (
    <Section title="Open challenges">
      <ChallengeTable challenges={its} />
    </Section>
  );
}

function ChallengeTable({ challenges }: { challenges: Challenge[] }): ReactElement {
  const name = (each: Challenge): ReactElement => (
    <div className="name">
      <a href={to.challenge(each.id)}>
        <Text>{each.action}</Text>
      </a>
      <span className="muted">
        <Text>{`${each.agent} · ${contest(each)}`}</Text>
      </span>
    </div>
  );
  const pairs = (each: Challenge): ReactElement => (
    <>
      {tally(each.pairs)}
      {isOpen(each) && each.pairs.unjudged > 0 && <p className="muted">{number(each.pairs.unjudged)} to judge</p>}
    </>
  );
  return (
    <Table
      label="Challenges"
      rows={challenges}
      keyOf={({ id }) => id}
      columns={[
        { head: "Challenge", cell: name, kind: "wide" },
        { head: "Status", cell: ({ status }) => <Labelled as={STATUSES[status]} /> },
        { head: "For", cell: ({ rung }) => <RungLabel rung={rung} /> },
        { head: "Pairs", cell: pairs },
        { head: "Opened", cell: ({ time }) => <Ago time={time} />, kind: "number" },
      ]}
    />
  );
}
