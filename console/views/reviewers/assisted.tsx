import type { ReactElement } from "react";
import type { Standing } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge, Labelled, Unprotected } from "../../ui/badge.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { useNow } from "../../ui/time.js";
import { duration } from "../../words/figures.js";
import { outlook } from "../../words/ladder.js";
import { ATTENTION } from "../ladder/rows.js";

export function Assisted(): ReactElement {
  const list = useList("standings", api.listStandings, { rung: "assisted" }, "slow");
  const now = useNow();
  const action = (standing: Standing): ReactElement => (
    <>
      <a href={to.action(standing)}>
        <Text>{`${standing.agent} · ${standing.action}`}</Text>
      </a>{" "}
      {standing.basis === "granted" && <Badge>Granted</Badge>} {standing.stale && <Labelled as={ATTENTION.stale} />}{" "}
      {standing.mode === "observe" && <Unprotected />}
      <p className="muted">{outlook(standing, now)}</p>
    </>
  );
  return (
    <Listed
      list={list}
      empty={
        <Empty title="No action is at assisted">
          When one is, this shows what it costs in review time, and what would move it on.
        </Empty>
      }
    >
      {(standings) => (
        <Table
          label="Actions at assisted"
          rows={standings}
          keyOf={({ receipt }) => receipt}
          columns={[
            { head: "Action", cell: action, kind: "wide" },
            { head: "There for", cell: ({ since }) => duration(now - Date.parse(since)), kind: "number" },
            {
              head: "Review time per call",
              cell: ({ review_time }) => (review_time ? duration(review_time.median_seconds * 1000) : "Not measured"),
              kind: "number",
            },
          ]}
        />
      )}
    </Listed>
  );
}
