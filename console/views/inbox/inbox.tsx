import type { ReactElement } from "react";
import type { Decision } from "../../../src/api/decisions.js";
import type { QueueSizes } from "../../../src/api/reports.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { type List, useList, useQueueSizes, useRead } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { useKeys } from "../../ui/keys.js";
import { useTitle } from "../../ui/page.js";
import { Empty } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { Countdown } from "../../ui/time.js";
import { gist, shortened } from "../../words/decisions.js";
import { count, number } from "../../words/figures.js";
import { OwnFlag } from "../reviewers/flag.js";
import { HandoffPane } from "./handoff.js";
import { HeldPane } from "./held.js";
import { JudgePane } from "./judge.js";
import { CallPane, type CallPaneProps } from "./pane.js";
import { PlanPane } from "./plan.js";
import { Queue, type Summary } from "./queue.js";
import { UnknownPane } from "./unknown.js";

const QUEUES: { name: string; label: string; size: keyof QueueSizes; View: () => ReactElement }[] = [
  { name: "held", label: "Held", size: "held", View: Held },
  { name: "plans", label: "Flight plans", size: "plans", View: Plans },
  { name: "judge", label: "To judge", size: "awaiting_outcome", View: ToJudge },
  { name: "unknown", label: "To settle", size: "unknown", View: Unknown },
  { name: "handoffs", label: "Handoffs", size: "handoffs", View: Handoffs },
];

export function Inbox({ queue }: { queue: string | undefined }): ReactElement {
  const sizes = useQueueSizes().data;
  const View = QUEUES.find(({ name }) => name === queue)?.View ?? Held;
  useTitle(sizes?.held ? `Inbox (${number(sizes.held)})` : "Inbox");
  useKeys(Object.fromEntries(QUEUES.map(({ name }, at) => [at + 1, () => location.assign(to.inbox(name))])));
  return (
    <div className="inbox">
      <header>
        <h1>Inbox</h1>
        <nav className="tabs" aria-label="Queues">
          {QUEUES.map((each) => (
            <a key={each.name} href={to.inbox(each.name)} aria-current={each.View === View ? "page" : undefined}>
              {each.label} {sizes?.[each.size] ? <span className="tally">{number(sizes[each.size])}</span> : null}
            </a>
          ))}
        </nav>
      </header>
      <OwnFlag />
      <View />
    </div>
  );
}

function summaryOf(call: Decision): Summary {
  const veto = call.proceeds_at && (
    <Badge tone="warn">
      <Countdown until={call.proceeds_at} before="Proceeds in" over="Proceeding" />
    </Badge>
  );
  const shadow = call.state === "shadowed" && <Badge>Shadow</Badge>;
  const partly = call.state === "held" && call.approvals.length > 0 && (
    <Badge tone="accent">
      <Text>{`Approved by ${call.approvals.map(({ by }) => by).join(", ")}`}</Text>
    </Badge>
  );
  return {
    id: call.id,
    title: call.tool,
    time: call.time,
    agent: call.agent,
    detail: (
      <code>
        <Text>{gist(call)}</Text>
      </code>
    ),
    badge: veto || partly || shadow,
  };
}

function Calls({
  list,
  Pane,
  empty,
}: {
  list: List<Decision>;
  Pane: (props: CallPaneProps) => ReactElement;
  empty: ReactElement;
}): ReactElement {
  return (
    <Queue list={list} summaryOf={summaryOf} empty={empty}>
      {(id, listed, turn) => (
        <CallPane id={id} listed={listed}>
          {(call) => <Pane call={call} turn={turn} />}
        </CallPane>
      )}
    </Queue>
  );
}

function Held(): ReactElement {
  const empty = (
    <Empty title="No call is waiting">
      When an agent needs a person's answer, the call appears here by itself. You can leave this page open.
    </Empty>
  );
  const all = useList("decisions", api.listDecisions, { state: "held" });
  // What will run by itself comes first, however long the backlog.
  const vetoes =
    useRead(
      ["vetoes", all.more !== null],
      async () => (all.more ? (await api.listDecisions({ veto: true, limit: 30 })).items : []),
      "slow",
    ).data ?? [];
  const known = all.data && [...new Map([...vetoes, ...all.data].map((call) => [call.id, call])).values()];
  const data = known?.toSorted((one, other) => Number(other.proceeds_at !== null) - Number(one.proceeds_at !== null));
  return <Calls list={{ ...all, data }} Pane={HeldPane} empty={empty} />;
}

function ToJudge(): ReactElement {
  const empty = (
    <Empty title="Nothing to judge">
      Calls made in shadow, and a sample of those that ran alone, appear here. Judging them is how an action climbs.
    </Empty>
  );
  return (
    <Calls list={useList("decisions", api.listDecisions, { awaiting: "outcome" })} Pane={JudgePane} empty={empty} />
  );
}

function Unknown(): ReactElement {
  const empty = (
    <Empty title="Nothing to settle">
      When a tool was started and never reported back, the call waits here until someone finds out what happened.
    </Empty>
  );
  return (
    <Calls list={useList("decisions", api.listDecisions, { state: "unknown" })} Pane={UnknownPane} empty={empty} />
  );
}

function Plans(): ReactElement {
  const list = useList("plans", api.listPlans, { state: "proposed" });
  return (
    <Queue
      list={list}
      summaryOf={({ id, run, time, agent, summary, steps }) => ({
        id,
        title: run,
        time,
        agent,
        detail: <Text>{shortened(summary ?? "erased")}</Text>,
        badge: <Badge>{count(steps.length, "step")}</Badge>,
      })}
      empty={
        <Empty title="No plan is waiting">
          From assisted upwards, an agent can call `proposePlan` to have a whole run approved at once. Its plan then
          appears here.
        </Empty>
      }
    >
      {(id, listed, turn) => <PlanPane id={id} listed={listed} turn={turn} />}
    </Queue>
  );
}

function Handoffs(): ReactElement {
  const list = useList("runs", api.listRuns, { awaiting: "outcome" });
  return (
    <Queue
      list={list}
      summaryOf={({ agent, run, handoff, started_at }) => ({
        id: `${agent}\n${run}`,
        title: run,
        agent,
        time: handoff?.time ?? started_at,
        detail: handoff?.reason,
      })}
      empty={
        <Empty title="No run has been handed off">
          After repeated denials, failed checks or an unknown outcome, the rest of a run goes to a person. It then
          appears here.
        </Empty>
      }
    >
      {(id, _, turn) => {
        const [agent = "", run = ""] = id.split("\n");
        return <HandoffPane agent={agent} run={run} turn={turn} />;
      }}
    </Queue>
  );
}
