import type { ReactElement } from "react";
import type { SettleInput } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { toast } from "../../ui/toasts.js";
import { Facts } from "../../ui/values.js";
import { exactTime } from "../../words/figures.js";
import { Arguments, CallAbout, Context, Result, RunSoFar } from "../calls/parts.js";
import { type Answer, Answers } from "./answers.js";
import { type CallPaneProps, Pane } from "./pane.js";

export function UnknownPane({ call, turn }: CallPaneProps): ReactElement {
  const { id, agent, run, state, result, released_at } = call;
  const settling = (label: string, hotkey: string, status: SettleInput["status"]): Answer => ({
    label,
    hotkey,
    fields: <ReasonField optional hint="How do you know?" />,
    async act(fields) {
      await api.settle(id, { status, reason: textOf(fields, "reason") });
      toast(`Settled as ${status}.`, ["See the call", to.decision(id)]);
      turn.finish();
    },
  });
  const answers = (
    <Answers
      needs="answer or settle calls"
      turn={turn}
      over={
        state === "unknown" ? null : `${result?.settled_by ?? "The agent"} has already said that this call ${state}.`
      }
      answers={[settling("It took effect", "s", "succeeded"), settling("It did not", "f", "failed")]}
    />
  );
  return (
    <Pane title={call.tool} about={<CallAbout call={call} />} answers={answers}>
      <Notice tone="warn">
        The tool was started, and nobody knows whether it took effect. Look in the system that it acts on, and say what
        you find.
      </Notice>
      <Section minor title="What was sent">
        <Arguments call={call} />
      </Section>
      <Result call={call} />
      <Context call={call} />
      <Facts of={{ Started: released_at && exactTime(released_at), Rollback: call.rollback }} />
      {run !== null && <RunSoFar agent={agent} run={run} current={id} />}
    </Pane>
  );
}
