import type { ReactElement } from "react";
import { CYCLE_STATUSES, type EvalCycle } from "../../../src/api/evals.js";
import { api } from "../../data/http.js";
import { to, usePlace } from "../../data/places.js";
import { useEvals, useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Choice } from "../../ui/filters.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { cost, STATUS_TONES } from "../../words/evals.js";
import { capital, count, number } from "../../words/figures.js";
import { Trends } from "./trends.js";

export function Cycles(): ReactElement {
  const { query } = usePlace();
  const status = CYCLE_STATUSES.find((each) => each === query.status);
  const evals = useEvals().data;
  const list = useList("cycles", api.listEvalCycles, { eval: query.eval, agent: query.agent, status }, "slow");
  const empty =
    status || query.eval || query.agent ? (
      <Empty title="No cycle matches">
        Change the filters, or see <a href={to.cycles()}>every cycle</a>.
      </Empty>
    ) : (
      <Empty title="No cycle has been scored">
        {evals?.length
          ? "Score one with `rungs eval`, or give the eval `schedule: true` and the server will."
          : "Add `evals` to the policy, then score a cycle with `rungs eval`. `rungs init --preset pipeline` writes an example."}
      </Empty>
    );
  return (
    <Page title="Cycles" about="The real job, scored cycle after cycle against thresholds that were frozen beforehand.">
      <div className="filters">
        <Choice name="eval" all="All evals" options={evals?.map(({ name }) => [name, name]) ?? []} />
        <Choice name="status" all="Any verdict" options={CYCLE_STATUSES.map((each) => [each, capital(each)])} />
      </div>
      <Listed list={list} empty={empty}>
        {(cycles) => (
          <>
            {/* A line through the cycles of one verdict would mislead. */}
            {!status && <Trends cycles={cycles} />}
            <Section title="Each cycle" aside="Newest first">
              <CycleTable cycles={cycles} />
            </Section>
          </>
        )}
      </Listed>
    </Page>
  );
}

export function CycleTable({ cycles }: { cycles: EvalCycle[] }): ReactElement {
  const name = (each: EvalCycle): ReactElement => (
    <div className="name">
      <a href={to.cycle(each.id)}>
        <Text>{each.cycle}</Text>
      </a>
      <span className="muted">
        <Text>{each.version === "default" ? each.eval : `${each.eval} · ${each.version}`}</Text>
      </span>
    </div>
  );
  return (
    <Table
      label="Cycles"
      rows={cycles}
      keyOf={({ id }) => id}
      columns={[
        { head: "Cycle", cell: name },
        { head: "Verdict", cell: (each) => <Verdict of={each} />, kind: "wide" },
        { head: "Items", cell: (each) => each.scored_at !== null && number(each.items), kind: "number" },
        { head: "Cost", cell: cost, kind: "number" },
        { head: "Scored", cell: ({ scored_at }) => scored_at && <Ago time={scored_at} />, kind: "number" },
      ]}
    />
  );
}

export function Verdict({
  of: { status, summary, blocked, receipt, judges_degraded },
}: {
  of: EvalCycle;
}): ReactElement {
  return (
    <span className="badges">
      <span className={`verdict ${STATUS_TONES[status]}`}>
        <Text>{capital(summary)}</Text>
      </span>
      {(status === "degraded" || status === "abandoned") && (
        <Badge tone={blocked ? "bad" : "plain"}>{blocked ? "Blocked" : "Not blocked"}</Badge>
      )}
      {receipt && <Badge tone="bad">Demoted</Badge>}
      {judges_degraded.length > 0 && <Badge tone="warn">{count(judges_degraded.length, "judge")} degraded</Badge>}
    </span>
  );
}
