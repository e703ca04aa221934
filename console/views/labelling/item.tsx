import { type ReactElement, useEffect, useRef, useState } from "react";
import type { EvalItem, LabelInput } from "../../../src/api/evals.js";
import { itemsOf } from "../../../src/api/pages.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useEvals, useRead } from "../../data/reads.js";
import { Button } from "../../ui/button.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { LongText, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { Answers } from "../inbox/answers.js";
import { Pane } from "../inbox/pane.js";
import type { Turn } from "../inbox/queue.js";
import { ItemScores, labelInWords, NotListed, useLastListed, Work } from "./parts.js";

export function ItemPane({ listed, turn }: { listed: EvalItem | undefined; turn: Turn }): ReactElement {
  const last = useLastListed(listed);
  const [labelled, setLabelled] = useState<EvalItem>();
  const left = listed || labelled ? undefined : last;
  const since = useRead(["item", left?.id], async () => (left ? findAgain(left) : null), "slow").data;
  const shown = labelled ?? since ?? last;
  const definition = useEvals().data?.find(({ name }) => name === shown?.eval)?.definition;
  if (!shown) return <NotListed turn={turn} />;

  const { id, name, item, questions, label, scores, awaiting } = shown;
  const record = (input: LabelInput): Promise<void> => api.labelEvalItem(id, input).then(setLabelled);
  const next = (
    <Button look="primary" hotkey="n" onClick={turn.finish}>
      Next
    </Button>
  );
  const answers = labelled ? (
    <Notice tone="good" urgent action={next}>
      You labelled it {label?.good ? "good" : "bad"}.
    </Notice>
  ) : (
    <Answers
      needs="label items"
      turn={turn}
      over={awaiting ? null : label ? `${label.by} has already labelled this item.` : "This item was erased."}
      note="The scores stay hidden until you have answered."
      answers={[
        { label: "Good", hotkey: "g", look: "primary", now: () => record({ good: true }) },
        {
          label: "Bad",
          hotkey: "b",
          danger: true,
          fields: <BadFields questions={questions} />,
          act: (fields) =>
            record({ good: false, failed: fields.getAll("failed").map(String), reason: textOf(fields, "reason") }),
        },
        {
          label: "Good, with a note",
          hotkey: "w",
          fields: <ReasonField />,
          act: (fields) => record({ good: true, reason: textOf(fields, "reason") }),
        },
      ]}
    />
  );
  const about = (
    <>
      <Text>{`${shown.agent} · ${shown.eval}`}</Text>
      <Ago time={shown.time} />
    </>
  );
  return (
    <Pane title={name} about={about} answers={answers}>
      <Work item={item} definition={definition} />
      {label && scores ? (
        <Revealed label={label} scores={scores} eval_cycle={shown.eval_cycle} />
      ) : (
        <Section minor title="It is good if all of these hold, and nothing else is wrong">
          <ul className="card rows">
            {questions.map((question) => (
              <li key={question.name}>
                <p>
                  <strong>
                    <Text>{`${question.name}:`}</Text>
                  </strong>{" "}
                  <LongText>{question.asks}</LongText>
                </p>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </Pane>
  );
}

/** To say what became of an item that has left the queue. */
async function findAgain({ id, eval_cycle }: EvalItem): Promise<EvalItem | null> {
  for await (const item of itemsOf((after) => api.listEvalItems({ eval_cycle, after, limit: 100 })))
    if (item.id === id) return item;
  return null;
}

function BadFields({ questions }: Pick<EvalItem, "questions">): ReactElement {
  return (
    <>
      <fieldset className="choices">
        <legend className="label">
          Which should fail it? <span className="muted">None, if it is bad for another reason.</span>
        </legend>
        {questions.map(({ name }) => (
          <label key={name} className="check">
            <input type="checkbox" name="failed" value={name} /> <Text>{name}</Text>
          </label>
        ))}
      </fieldset>
      <ReasonField optional hint="What was wrong?" />
    </>
  );
}

function Revealed({
  label,
  scores,
  eval_cycle,
}: { [Key in "label" | "scores" | "eval_cycle"]: NonNullable<EvalItem[Key]> }): ReactElement {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => void place.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={place}>
      <Section minor title="What the scorers said" aside={<a href={to.cycle(eval_cycle)}>See its cycle</a>}>
        <Text lines>{labelInWords(label)}</Text>
        <ItemScores scores={scores} failed={label.failed} />
      </Section>
    </div>
  );
}
