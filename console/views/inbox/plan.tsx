import type { ReactElement } from "react";
import type { Plan, PlanReviewInput } from "../../../src/api/plans.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Unprotected } from "../../ui/badge.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Loaded } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { toast } from "../../ui/toasts.js";
import { Context, RunSoFar } from "../calls/parts.js";
import { PlanSteps } from "../calls/plan-steps.js";
import { Answers } from "./answers.js";
import { Pane } from "./pane.js";
import type { Turn } from "./queue.js";
import { useTimeInView } from "./time-in-view.js";

export function PlanPane({ id, listed, turn }: { id: string; listed?: Plan; turn: Turn }): ReactElement {
  const read = useRead(["plan", id], () => api.getPlan(id));
  const timeInView = useTimeInView();
  const send = async (input: PlanReviewInput): Promise<void> => {
    const { state, agent, run } = await api.reviewPlan(id, { ...input, review_seconds: timeInView() });
    toast(`The plan is ${state}.`, ["See the run", to.run(agent, run)]);
    turn.finish();
  };
  return (
    <Loaded read={{ ...read, data: read.data ?? listed }}>
      {(plan) => (
        <Pane
          title={`Plan for ${plan.run}`}
          about={
            <>
              <Text>{plan.version === "default" ? plan.agent : `${plan.agent} · ${plan.version}`}</Text>
              {plan.mode === "observe" && <Unprotected />}
              <Ago time={plan.time} />
            </>
          }
          answers={
            <Answers
              needs="answer or settle calls"
              turn={turn}
              over={whatCameOf(plan)}
              note={
                plan.mode === "observe"
                  ? "This agent is only observed, so its calls run whatever you answer."
                  : "Any other write in this run is then held. Scope, limits and checks still apply."
              }
              answers={[
                { label: "Approve the plan", hotkey: "a", look: "primary", now: () => send({ answer: "approve" }) },
                {
                  label: "Reject",
                  hotkey: "r",
                  danger: true,
                  fields: <ReasonField hint="The agent is told it, and it counts against the plan's actions." />,
                  act: (fields) => send({ answer: "reject", reason: textOf(fields, "reason") }),
                },
              ]}
            />
          }
        >
          <PlanSteps plan={plan} />
          <Context call={plan} />
          <RunSoFar agent={plan.agent} run={plan.run} current="" />
        </Pane>
      )}
    </Loaded>
  );
}

function whatCameOf({ state, answers: [first] }: Plan): string | null {
  if (state === "proposed") return null;
  if (first) return `${first.by} ${first.answer === "approve" ? "approved" : "rejected"} this plan first.`;
  return state === "replaced" ? "The agent has replaced this plan with another." : `This plan has ${state}.`;
}
