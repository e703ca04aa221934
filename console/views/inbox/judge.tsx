import type { ReactElement } from "react";
import type { Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useMinReview } from "../../data/reads.js";
import { Form, ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { Sentence, Text } from "../../ui/text.js";
import { toast } from "../../ui/toasts.js";
import { Difference, Editor, useEditing } from "../calls/editor.js";
import { BadOutcomeFields, judgeBad } from "../calls/judging.js";
import { Arguments, CallAbout, Context, Result, RunSoFar } from "../calls/parts.js";
import { Answers, useElapsed } from "./answers.js";
import { type CallPaneProps, Pane } from "./pane.js";

export function JudgePane({ call, turn }: CallPaneProps): ReactElement {
  const { id, agent, run, evidence, review } = call;
  const shadow = call.state === "shadowed";
  const record = async (judging: Promise<Decision>): Promise<void> => {
    const { good } = (await judging).evidence ?? {};
    toast(`Judged ${good ? "good" : "bad"}.`, ["See the call", to.decision(id)]);
    turn.finish();
  };

  // Saying "good" at a glance would do all that a quick approval is not allowed to.
  const read = useElapsed(useMinReview(call));
  const earlier = evidence?.judgments.at(-1);

  const answers = (
    <Answers
      needs="record outcomes"
      turn={turn}
      over={earlier ? `${earlier.by ?? "A rule"} has already judged this call ${earlier.good ? "good" : "bad"}.` : null}
      answers={[
        {
          label: "Good",
          hotkey: "g",
          look: "primary",
          disabled: !read,
          now: () => record(api.recordOutcome(id, { good: true })),
        },
        {
          label: "Bad",
          hotkey: "b",
          danger: true,
          fields: <BadOutcomeFields />,
          act: (fields) => record(judgeBad(id, fields)),
        },
        shadow &&
          !call.erased && {
            label: "Compare with the person",
            hotkey: "c",
            form: (cancel) => <CompareForm call={call} record={record} onCancel={cancel} />,
          },
        shadow &&
          !call.erased && {
            label: "The person did nothing",
            hotkey: "x",
            fields: <ReasonField optional hint="The call then counts as bad." />,
            act: (fields) => record(api.compare(id, { actual: null, reason: textOf(fields, "reason") })),
          },
      ]}
    />
  );
  return (
    <Pane title={call.tool} about={<CallAbout call={call} />} answers={answers}>
      <Notice>
        {shadow ? (
          "This call was made in shadow, so it did not run. Would it have been the right thing to do?"
        ) : review ? (
          <Text>{`${review.by} approved this call in ${review.seconds.toFixed(1)} s, and that approval does not count. Was it right?`}</Text>
        ) : (
          <Sentence>{`${call.reason} It was picked to be checked. Was it right?`}</Sentence>
        )}
      </Notice>
      <Section minor title={call.released_at ? "What ran" : "What the agent would have done"}>
        <Arguments call={call} />
      </Section>
      <Result call={call} />
      <Context call={call} />
      {run !== null && <RunSoFar agent={agent} run={run} current={id} />}
    </Pane>
  );
}

function CompareForm({
  call,
  record,
  onCancel,
}: {
  call: Decision;
  record(judging: Promise<Decision>): Promise<void>;
  onCancel(): void;
}): ReactElement {
  const editing = useEditing(call.args);
  const same = editing.changes.length === 0;

  return (
    <Form
      confirm={same ? "Record as the same" : "Record as different"}
      disabled={!editing.args}
      act={(fields) => {
        const reason = textOf(fields, "reason");
        // A redacted value cannot be sent back to be compared, so "the same" is a plain outcome.
        return record(
          same
            ? api.recordOutcome(call.id, { good: true, reason: reason ?? "The same as the person did." })
            : api.compare(call.id, { actual: { args: editing.args ?? {} }, reason }),
        );
      }}
      onCancel={onCancel}
    >
      <div className="columns">
        <div className="stack wide">
          <h3>The agent</h3>
          <Arguments call={call} />
        </div>
        <div className="stack wide">
          <h3>What the person did</h3>
          <Editor editing={editing} />
        </div>
      </div>
      <Difference editing={editing} same="The same, so the call counts as good." />
      <ReasonField optional />
    </Form>
  );
}
