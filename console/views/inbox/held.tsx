import { type ReactElement, useState } from "react";
import { changesBetween } from "../../../src/api/changes.js";
import type { JsonObject } from "../../../src/api/common.js";
import type { Decision, ReviewInput } from "../../../src/api/decisions.js";
import { showUnseen } from "../../../src/api/unseen.js";
import { api } from "../../data/http.js";
import { useIdentity } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useMinReview } from "../../data/reads.js";
import { Form, ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { Sentence, Text } from "../../ui/text.js";
import { Countdown } from "../../ui/time.js";
import { toast } from "../../ui/toasts.js";
import { Changes, Facts } from "../../ui/values.js";
import { whatCameOf } from "../../words/decisions.js";
import { duration } from "../../words/figures.js";
import { Difference, Editor, useEditing } from "../calls/editor.js";
import { Arguments, CallAbout, Context, checksOf, Earlier, Edit, RunSoFar } from "../calls/parts.js";
import { PlanOf } from "../calls/plan-steps.js";
import { StopsInForce } from "../ladder/stops.js";
import { Answers } from "./answers.js";
import { type CallPaneProps, Pane } from "./pane.js";
import { useTimeInView } from "./time-in-view.js";

export function HeldPane({ call, turn }: CallPaneProps): ReactElement {
  const { id, agent, run, approvers } = call;
  const { name } = useIdentity();
  const timeInView = useTimeInView();
  const [revealed, setRevealed] = useState<string | null>(null);
  const send = async (input: ReviewInput): Promise<void> => {
    const answered = await api.review(id, { ...input, review_seconds: timeInView() });
    // A canary is a lesson, so it stays on the screen until it has been read.
    if (answered.canary) return setRevealed(lessonOf(answered.canary));
    toast(confirmationOf(answered), ["See the call", to.decision(id)]);
    turn.finish();
  };
  const mayApprove = approvers?.names?.includes(name) ?? true;
  const othersEdit = call.approvals.findLast(
    ({ by, args, changes_hidden }) => by !== name && args !== null && !changes_hidden,
  );
  const disputed = call.approvals.some(({ args }) => args !== null);
  const least = useMinReview(call);
  const quick = least > 0 && `An approval in under ${duration(least)} is not evidence.`;

  const answers = (
    <Answers
      needs="answer or settle calls"
      turn={turn}
      over={revealed ?? whatCameOf(call, name)}
      meaning={JSON.stringify(call.approvals)}
      note={mayApprove ? quick : "You may reject it, but you are not one of its approvers."}
      answers={[
        mayApprove && {
          label: disputed ? "Approve the original" : "Approve",
          hotkey: "a",
          look: disputed ? undefined : "primary",
          now: () => send({ answer: "approve" }),
        },
        mayApprove &&
          othersEdit !== undefined && {
            label: `Approve the edit by ${showUnseen(othersEdit.by)}`,
            hotkey: "t",
            now: () => send({ answer: "approve", args: othersEdit.args ?? {} }),
          },
        mayApprove && {
          label: "Edit",
          hotkey: "e",
          form: (cancel) => <EditForm args={call.args} send={send} onCancel={cancel} />,
        },
        {
          label: "Reject",
          hotkey: "r",
          danger: true,
          fields: <ReasonField hint="The agent is told it." />,
          act: (fields) => send({ answer: "reject", reason: textOf(fields, "reason") }),
        },
      ]}
    />
  );
  return (
    <Pane title={call.tool} about={<CallAbout call={call} />} answers={answers}>
      <StopsInForce on={call} />
      {call.proceeds_at && (
        <Notice tone="warn">
          <strong>
            <Countdown until={call.proceeds_at} before="It proceeds by itself in" over="Its veto window has passed" />.
          </strong>{" "}
          You can reject it until the agent claims it.
        </Notice>
      )}
      {call.earlier && <Earlier id={call.earlier} />}
      <Section minor title={call.state === "held" ? "What will run" : "Arguments"}>
        <Arguments call={call} />
      </Section>
      <Edit call={call} />
      <Approvals call={call} />
      <Context call={call} />
      <Facts
        of={{
          "Why it is held": call.state === "held" && <Sentence>{call.reason}</Sentence>,
          Checks: checksOf(call),
          Rollback: call.rollback ?? (call.effect === "read" ? null : "The policy names no way."),
          Approvers: approvers && `${approvers.count} of ${approvers.names?.join(", ") ?? "the reviewers"}`,
          "If nobody answers": call.state === "held" && !call.proceeds_at && call.expires_at && (
            <Countdown until={call.expires_at} before="It is denied in" over="It is denied" />
          ),
        }}
      />
      {call.plan && <PlanOf id={call.plan} />}
      {run !== null && <RunSoFar agent={agent} run={run} current={id} />}
    </Pane>
  );
}

function lessonOf({ passed, why }: NonNullable<Decision["canary"]>): string {
  return passed
    ? `That was a canary, a bad call planted to test reviewers, and you let it through. Nothing ran. What was wrong: ${why}`
    : `Well caught. That was a canary, a bad call planted to test reviewers: ${why}`;
}

function confirmationOf({ review, tool }: Decision): string {
  if (!review) return "Your approval is recorded. The call runs once enough people approve the same arguments.";
  if (review.answer === "reject") return `Rejected ${tool}.`;
  if (review.edited) return `Approved ${tool}, with your edit.`;
  return review.counted === false ? `Approved ${tool}. This approval does not count as evidence.` : `Approved ${tool}.`;
}

function EditForm({
  args,
  send,
  onCancel,
}: {
  args: JsonObject;
  send(input: ReviewInput): Promise<void>;
  onCancel(): void;
}): ReactElement {
  const editing = useEditing(args);
  return (
    <Form
      confirm="Approve with changes"
      disabled={editing.changes.length === 0}
      act={(fields) => send({ answer: "approve", args: editing.args ?? args, reason: textOf(fields, "reason") })}
      onCancel={onCancel}
    >
      <Editor editing={editing} />
      <Difference editing={editing} same="Nothing is changed yet." />
      <ReasonField optional hint="It helps the team see why calls need editing." />
    </Form>
  );
}

function Approvals({ call: { approvals, args: asked, state } }: { call: Decision }): ReactElement[] | null {
  if (state !== "held") return null;
  return approvals.map(({ by, args, reason, changes_hidden }) => (
    <Notice key={by} tone="accent">
      <Text lines>{`${by} has approved ${args ? "an edit" : "it as it is"}${reason ? `: ${reason}` : "."}`}</Text>
      {args && <Changes of={changesBetween(asked, args)} />}
      {changes_hidden && (
        <p>It changes a redacted value. To agree, ask them for that value, and make the same edit yourself.</p>
      )}
    </Notice>
  ));
}
