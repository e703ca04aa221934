import { X } from "lucide-react";
import type { ReactElement } from "react";
import { DECISION_STATES, type Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { setQuery, to, usePlace } from "../../data/places.js";
import { useList, useRead } from "../../data/reads.js";
import { Badge, Labelled } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Choice, SearchBox } from "../../ui/filters.js";
import { Page } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { gist, STATES } from "../../words/decisions.js";
import { capital } from "../../words/figures.js";

/** Filters that links from other views set. */
const LINKED = ["action", "reviewer"];

export function Log(): ReactElement {
  const { query } = usePlace();
  const { agent, action, reviewer, day } = query;
  const filters = {
    agent,
    action,
    reviewer,
    search: query.search?.trim() || undefined,
    state: DECISION_STATES.find((each) => each === query.state),

    until: day && `${day}T23:59:59.999Z`,
  };
  const list = useList("decisions", api.listDecisions, { ...filters, order: "newest" }, "slow");
  const agents = useRead(["agents"], async () => (await api.getOverview()).agents, "never").data ?? [];
  const empty = Object.values(filters).some(Boolean) ? (
    <Empty title="No call matches">Try other words, or remove a filter.</Empty>
  ) : (
    <Empty title="No calls yet">
      Wrap a tool with `guard`, or send `POST /v1/decisions`. Every call is recorded here before it is answered.
    </Empty>
  );

  return (
    <Page title="Decisions" about="Every call that was put to the gate, newest first.">
      <div className="filters">
        <SearchBox label="Search calls" />
        {agents.length > 1 && <Choice name="agent" all="Every agent" options={agents.map((each) => [each, each])} />}
        <Choice name="state" all="Any state" options={DECISION_STATES.map((state) => [state, STATES[state][0]])} />
        <label className="check muted">
          Up to{" "}
          <input
            type="date"
            max="9999-12-31"
            value={day ?? ""}
            onChange={({ target }) => setQuery({ day: target.value || undefined })}
          />
        </label>
        {LINKED.filter((name) => query[name] !== undefined).map((name) => (
          <Button key={name} title="Remove this filter" onClick={() => setQuery({ [name]: undefined })}>
            <Text>{`${capital(name)}: ${query[name]}`}</Text> <X />
          </Button>
        ))}
      </div>
      <Listed list={list} empty={empty}>
        {(calls) => (
          <Table
            label="Decisions"
            rows={calls}
            keyOf={({ id }) => id}
            columns={[
              { head: "Call", cell: callCell, kind: "wide" },
              { head: "State", cell: stateCell },
              { head: "Agent", cell: (call) => <Text>{call.agent}</Text> },
              { head: "Run", cell: runCell },
              { head: "When", cell: ({ time }) => <Ago time={time} />, kind: "number" },
            ]}
          />
        )}
      </Listed>
    </Page>
  );
}

function callCell(call: Decision): ReactElement {
  return (
    <>
      <a href={to.decision(call.id)}>
        <Text>{call.action ?? call.tool}</Text>
      </a>
      <code className="gist">
        <Text>{gist(call)}</Text>
      </code>
    </>
  );
}

function stateCell({ state, review, evidence, mode, canary }: Decision): ReactElement {
  const bad = evidence?.good === false && state !== "rejected";
  return (
    <span className="badges">
      <Labelled as={STATES[state]} />
      {review?.edited ? <Badge>Edited</Badge> : bad && <Badge tone="bad">Judged bad</Badge>}
      {mode === "observe" && <Badge tone="warn">Unprotected</Badge>}
      {canary && <Badge>Canary</Badge>}
      {review?.counted === false && !canary && <Badge tone="warn">Did not count</Badge>}
    </span>
  );
}

function runCell({ agent, run }: Decision): ReactElement | null {
  return run === null ? null : (
    <a href={to.run(agent, run)}>
      <Text>{run}</Text>
    </a>
  );
}
