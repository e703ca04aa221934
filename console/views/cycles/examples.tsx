import type { ReactElement } from "react";
import type { EvalDefinition } from "../../../src/api/eval-definitions.js";
import type { EvalItem, ItemScore } from "../../../src/api/evals.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Loaded, More } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { count } from "../../words/figures.js";
import { ItemScores, labelInWords, Work } from "../labelling/parts.js";

const OPEN_AT_FIRST = 2;

function fellShort({ passed, disputed }: ItemScore): boolean {
  return passed === false || disputed;
}

export function Examples({ cycle, definition }: { cycle: string; definition?: EvalDefinition }): ReactElement {
  const list = useList("items", api.listEvalItems, { eval_cycle: cycle, limit: 100 }, "slow");
  return (
    <Section title="Failing examples">
      <Loaded read={list}>
        {(items) => {
          const failing = items.filter(({ scores }) => scores?.some(fellShort));
          const hidden = items.filter(({ awaiting }) => awaiting).length;
          const erased = items.filter(({ item }) => item === null).length;
          return (
            <>
              {failing.map((each, at) => (
                <Example key={each.id} of={each} definition={definition} open={at < OPEN_AT_FIRST} />
              ))}
              <p className="muted">
                {failing.length === 0 && `None to show${list.more ? " so far" : ""}. `}
                {erased > 0 && `Erased: ${count(erased, "item")}. `}
                {hidden > 0 && (
                  <>
                    The scores of {count(hidden, "item")} stay hidden until someone{" "}
                    <a href={to.labelling({ cycle })}>labels {hidden === 1 ? "it" : "them"}</a>.
                  </>
                )}
              </p>
              <More list={list} />
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Example({
  of: { name, item, scores, label, decision },
  definition,
  open,
}: {
  of: EvalItem;
  definition?: EvalDefinition;
  open: boolean;
}): ReactElement {
  const short = scores?.filter(fellShort) ?? [];
  return (
    <details className="card example" open={open}>
      <summary>
        <strong>
          <Text>{name}</Text>
        </strong>{" "}
        <span className="muted">
          <Text>{short.map((score) => score.name).join(", ")}</Text>
        </span>{" "}
        {label && <Badge tone={label.good ? "good" : "bad"}>Labelled {label.good ? "good" : "bad"}</Badge>}
      </summary>
      <div className="padded stack wide roomy">
        <Work item={item} definition={definition} />
        <ItemScores scores={short} />
        {label && <Text lines>{labelInWords(label)}</Text>}
        {decision && <a href={to.decision(decision)}>See the call</a>}
      </div>
    </details>
  );
}
