import type { ReactElement } from "react";
import { api } from "../../data/http.js";
import { to, usePlace } from "../../data/places.js";
import { useLabelsWaiting, useList, useOpenChallenges } from "../../data/reads.js";
import { useTitle } from "../../ui/page.js";
import { Empty } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { number } from "../../words/figures.js";
import { Pairs } from "../challenges/pairs.js";
import { Queue } from "../inbox/queue.js";
import { ItemPane } from "./item.js";
import { gistOf } from "./parts.js";

/** With `challenge`, its pairs take the place of the items. */
export function Labelling({ challenge }: { challenge?: string }): ReactElement {
  useTitle("Labelling");
  const waiting = useLabelsWaiting();
  const challenges = useOpenChallenges();
  return (
    <div className="inbox">
      <header>
        <h1>Labelling</h1>
        <nav className="tabs" aria-label="Queues">
          <a href={to.labelling()} aria-current={challenge ? undefined : "page"}>
            Items {waiting ? <span className="tally">{number(waiting)}</span> : null}
          </a>
          {challenges.map(({ id, action, challenger, pairs: { unjudged } }) => (
            <a key={id} href={to.pairs(id)} aria-current={id === challenge ? "page" : undefined}>
              <Text>{`Pairs of ${action}, ${challenger}`}</Text>{" "}
              {unjudged > 0 && <span className="tally">{number(unjudged)}</span>}
            </a>
          ))}
        </nav>
      </header>
      {challenge ? <Pairs key={challenge} challenge={challenge} /> : <Items />}
    </div>
  );
}

function Items(): ReactElement {
  const { query } = usePlace();
  const list = useList("items", api.listEvalItems, { awaiting: "label", eval: query.eval, eval_cycle: query.cycle });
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
        detail: <Text>{gistOf(item)}</Text>,
      })}
    >
      {(_, listed, turn) => <ItemPane listed={listed} turn={turn} />}
    </Queue>
  );
}
