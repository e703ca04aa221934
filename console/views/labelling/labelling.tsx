import type { ReactElement } from "react";
import type { Json } from "../../../src/api/common.js";
import { api } from "../../data/http.js";
import { to, usePlace } from "../../data/places.js";
import { useLabelsWaiting, useList } from "../../data/reads.js";
import { useTitle } from "../../ui/page.js";
import { Empty } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { shortened } from "../../words/decisions.js";
import { number } from "../../words/figures.js";
import { Queue } from "../inbox/queue.js";
import { ItemPane } from "./item.js";

export function Labelling(): ReactElement {
  useTitle("Labelling");
  const waiting = useLabelsWaiting();
  return (
    <div className="inbox">
      <header>
        <h1>Labelling</h1>
        <nav className="tabs" aria-label="Queues">
          <a href={to.labelling()} aria-current="page">
            Items {waiting ? <span className="tally">{number(waiting)}</span> : null}
          </a>
        </nav>
      </header>
      <Items />
    </div>
  );
}

function Items(): ReactElement {
  const { query } = usePlace();
  const list = useList("items", api.listEvalItems, { awaiting: "label", eval: query.eval, cycle: query.cycle });
  const empty =
    query.eval || query.cycle ? (
      <Empty title="Nothing here needs a label">
        See whether <a href={to.labelling()}>any other item</a> does.
      </Empty>
    ) : (
      <Empty title="Nothing to label">
        Each scored cycle sends a random sample here, and whatever its judges disagreed on. Your labels are how a judge
        earns the right to count and to block.
      </Empty>
    );
  return (
    <Queue
      list={list}
      empty={empty}
      summaryOf={({ id, name, time, item, ...rest }) => ({
        id,
        title: name,
        time,
        agent: rest.eval,
        detail: <Text>{shortened(longestText(item))}</Text>,
      })}
    >
      {(_, listed, turn) => <ItemPane listed={listed} turn={turn} />}
    </Queue>
  );
}

function longestText(value: Json): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.values(value)
    .map(longestText)
    .reduce((longest, each) => (each.length > longest.length ? each : longest), "");
}
