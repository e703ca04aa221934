import type { ReactElement } from "react";
import type { BoardResult } from "../../../src/api/board-records.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Page } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";

export function nameOf({ agent, version }: BoardResult): string {
  return version === "default" ? agent : `${agent} · ${version}`;
}

export function Results(): ReactElement {
  const list = useList("results", api.listBoardResults, {}, "slow");
  const name = (result: BoardResult): ReactElement => (
    <a href={to.result(result.id)}>
      <Text>{nameOf(result)}</Text>
    </a>
  );
  return (
    <Page
      title="Board results"
      about="Offline evaluations, as they were recorded. A bar can ask for one before a promotion."
    >
      <Listed
        list={list}
        empty={
          <Empty title="No result is recorded">
            Run `rungs board --record` on your evaluation results to record one.
          </Empty>
        }
      >
        {(results) => (
          <Table
            label="Board results"
            rows={results}
            keyOf={({ id }) => id}
            columns={[
              { head: "Agent", cell: name, kind: "wide" },
              { head: "Verdicts", cell: verdicts },
              { head: "Model", cell: ({ model }) => model && <Text>{model}</Text> },
              { head: "Recorded by", cell: ({ by }) => <Text>{by}</Text> },
              { head: "Tested", cell: ({ tested_at }) => <Ago time={tested_at} />, kind: "number" },
            ]}
          />
        )}
      </Listed>
    </Page>
  );
}

function verdicts({ actions }: BoardResult): ReactElement {
  const held = actions.filter(({ verdict }) => verdict === "hold").length;
  return (
    <span className="badges">
      {actions.length > held && <Badge tone="good">{actions.length - held} promote</Badge>}
      {held > 0 && <Badge tone="warn">{held} hold</Badge>}
    </span>
  );
}
