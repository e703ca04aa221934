import type { ReactElement } from "react";
import type { ChallengePair, PairJudgment, PairQuery } from "../../../src/api/challenges.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Field, ReasonField, textOf } from "../../ui/form.js";
import { Empty } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { Answers } from "../inbox/answers.js";
import { Pane } from "../inbox/pane.js";
import { Queue, type Turn } from "../inbox/queue.js";
import { gistOf, NotListed, useLastListed } from "../labelling/parts.js";
import { Sides } from "./sides.js";

/** No answer is the primary one, so that the page leans to none. None is on B, which would pass for that side. */
const VERDICTS = [
  { label: "Both good", hotkey: "g", a: true, b: true },
  { label: "Only A good", hotkey: "1", a: true, b: false },
  { label: "Only B good", hotkey: "2", a: false, b: true },
  { label: "Both bad", hotkey: "x", a: false, b: false },
];

export function Pairs({ challenge }: { challenge: string }): ReactElement {
  const list = useList<PairQuery, ChallengePair>(
    `pairs of ${challenge}`,
    (query) => api.listChallengePairs(challenge, query),
    {
      awaiting: "person",
    },
  );
  const empty = (
    <Empty title="No pair to judge">
      See <a href={to.challenge(challenge)}>where the challenge stands</a>.
    </Empty>
  );
  return (
    <Queue
      list={list}
      empty={empty}
      summaryOf={({ id, action, agent, input, scored }) => ({
        id,
        title: action,
        agent,
        detail: <Text>{gistOf(input)}</Text>,
        badge: scored && <Badge>Scorers have judged it</Badge>,
      })}
    >
      {(_, listed, turn) => <PairPane listed={listed} turn={turn} />}
    </Queue>
  );
}

function PairPane({ listed, turn }: { listed: ChallengePair | undefined; turn: Turn }): ReactElement {
  const pair = useLastListed(listed);
  if (!pair) return <NotListed turn={turn} />;
  // The reply says whose each side was. It is not shown, or the judge would learn to know the challenger's hand.
  const record = (judgment: PairJudgment): Promise<void> => api.judgeChallengePair(pair.id, judgment).then(turn.finish);
  const withNote = (fields: FormData): Promise<void> =>
    record({ a: fields.get("a") === "good", b: fields.get("b") === "good", reason: textOf(fields, "reason") });
  const answers = (
    <Answers
      needs="label items"
      turn={turn}
      over={listed ? null : "This pair no longer waits: it was judged or erased, or its challenge has ended."}
      answers={[
        ...VERDICTS.map(({ label, hotkey, a, b }) => ({ label, hotkey, now: () => record({ a, b }) })),
        { label: "With a note", hotkey: "w", fields: <NoteFields />, act: withNote },
      ]}
    />
  );
  const about = (
    <>
      <span>Judge each side on its own. They are in a random order, and your answer is final.</span>
      <a href={to.challenge(pair.challenge)}>See the challenge</a>
    </>
  );
  return (
    <Pane title={pair.action} about={about} answers={answers}>
      <Sides of={pair} heads={{ a: "Side A", b: "Side B" }} />
    </Pane>
  );
}

function NoteFields(): ReactElement {
  return (
    <>
      <div className="columns">
        {["a", "b"].map((side) => (
          <Field key={side} label={`Side ${side.toUpperCase()}`}>
            <select name={side} required>
              <option value="">Choose</option>
              <option value="good">Good</option>
              <option value="bad">Bad</option>
            </select>
          </Field>
        ))}
      </div>
      <ReasonField />
    </>
  );
}
