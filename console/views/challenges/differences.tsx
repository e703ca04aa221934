import type { ReactElement } from "react";
import type { Challenge, ChallengePair } from "../../../src/api/challenges.js";
import { api } from "../../data/http.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Loaded, More } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { gistOf } from "../labelling/parts.js";
import { Sides } from "./sides.js";

/** The pairs in which a person found one side good and the other bad, with whose each side was. */
export function Differences({ of: challenge }: { of: Challenge }): ReactElement {
  const { id } = challenge;
  const list = useList(`pairs of ${id}`, (query) => api.listChallengePairs(id, query), { limit: 100 }, "slow");
  return (
    <Section title="Where people told them apart">
      <Loaded read={list}>
        {(pairs) => {
          const differing = pairs.filter(({ judgment }) => judgment && judgment.a !== judgment.b);
          return (
            <>
              {differing.map((pair) => (
                <Difference key={pair.id} pair={pair} challenge={challenge} />
              ))}
              {differing.length === 0 && <p className="muted">Nowhere{list.more && " in the pairs read so far"}.</p>}
              <More list={list} />
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Difference({ pair, challenge }: { pair: ChallengePair; challenge: Challenge }): ReactElement | null {
  const { judgment } = pair;
  if (!judgment) return null;
  const head = (side: "a" | "b"): ReactElement => {
    const whose = side === judgment.challenger ? "challenger" : "incumbent";
    return (
      <>
        <Text>{`The ${whose}, ${challenge[whose]}`}</Text>{" "}
        <Badge tone={judgment[side] ? "good" : "bad"}>{judgment[side] ? "Good" : "Bad"}</Badge>
      </>
    );
  };
  const better = judgment[judgment.challenger];
  return (
    <details className="card example">
      <summary>
        <Badge tone={better ? "good" : "bad"}>Challenger {better ? "better" : "worse"}</Badge>{" "}
        <Text>{gistOf(pair.input)}</Text>
      </summary>
      <div className="padded stack wide roomy">
        <Sides of={pair} heads={{ a: head("a"), b: head("b") }} />
        <p className="muted">
          <Text lines>{`Judged by ${judgment.by}${judgment.reason ? `: ${judgment.reason}` : "."}`}</Text>
        </p>
      </div>
    </details>
  );
}
