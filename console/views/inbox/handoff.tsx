import type { ReactElement } from "react";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Field, ReasonField, textOf } from "../../ui/form.js";
import { Loaded } from "../../ui/states.js";
import { toast } from "../../ui/toasts.js";
import { RunAbout, RunRecord } from "../log/run.js";
import { type Answer, Answers } from "./answers.js";
import { Pane } from "./pane.js";
import type { Turn } from "./queue.js";

export function HandoffPane({ agent, run, turn }: { agent: string; run: string; turn: Turn }): ReactElement {
  const read = useRead(["run", agent, run], () => api.getRun(agent, run));
  const closing = (label: string, hotkey: string, good: boolean): Answer => ({
    label,
    hotkey,
    danger: !good,
    fields: (
      <>
        <ReasonField optional={good} hint={`The run's calls are judged ${good ? "good" : "bad"} with it.`} />
        <Field label="Minutes that people spent on it" hint="Optional. The scorecard counts them.">
          <input name="minutes" type="number" min="0" step="any" />
        </Field>
      </>
    ),
    async act(fields) {
      const active_minutes = Number(textOf(fields, "minutes") ?? 0);
      // First, since the outcome closes the form. The key keeps a second try from counting the same minutes twice.
      const takeover = { kind: "takeover", initiated_by: "policy", key: `handoff ${active_minutes}` } as const;
      if (active_minutes > 0) await api.recordTouch(run, { agent, ...takeover, active_minutes });
      await api.recordRunOutcome(run, { agent, good, reason: textOf(fields, "reason") });
      toast("The run's outcome is recorded.", ["See the run", to.run(agent, run)]);
      turn.finish();
    },
  });
  return (
    <Loaded read={read}>
      {(found) => (
        <Pane
          title={run}
          about={<RunAbout run={found} />}
          answers={
            <Answers
              needs="record outcomes"
              turn={turn}
              over={found.outcome ? `${found.outcome.by} has already recorded how this run ended.` : null}
              note="Finish the task, then say how the agent did."
              answers={[closing("The agent did right", "g", true), closing("The agent went wrong", "b", false)]}
            />
          }
        >
          <RunRecord run={found} minor />
        </Pane>
      )}
    </Loaded>
  );
}
