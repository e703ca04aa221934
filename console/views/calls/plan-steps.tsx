import type { ReactElement } from "react";
import type { ArgumentBound, Plan, PlanAction, PlanStep } from "../../../src/api/plans.js";
import { api } from "../../data/http.js";
import { useRead } from "../../data/reads.js";
import { Badge, Labelled, RungLabel } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { LongText, Sentence, Text } from "../../ui/text.js";
import { Value } from "../../ui/values.js";
import { EFFECTS } from "../../words/decisions.js";
import { count } from "../../words/figures.js";

export function PlanSteps({ plan: { summary, steps, answers } }: { plan: Plan }): ReactElement {
  const used = answers[0]?.answer === "approve";
  return (
    <>
      <blockquote>
        <span className="muted">In the agent's words. Only the bounds below are enforced.</span>
        <p>
          <LongText>{summary ?? "The plan has been erased."}</LongText>
        </p>
      </blockquote>
      <ol className="steps">
        {steps
          .map((step, at) => ({ step, place: at + 1 }))
          .map(({ step, place }) => (
            <Step key={place} step={step} place={place} used={used} />
          ))}
      </ol>
    </>
  );
}

/** The plan that a call was held against. */
export function PlanOf({ id }: { id: string }): ReactElement {
  return (
    <Section minor title="The run's flight plan">
      <Loaded read={useRead(["plan", id], () => api.getPlan(id))}>{(plan) => <PlanSteps plan={plan} />}</Loaded>
    </Section>
  );
}

function Step({ step, place, used }: { step: PlanStep; place: number; used: boolean }): ReactElement {
  const { tool, args, max_calls, calls, purpose, actions } = step;
  return (
    <li className="card">
      <div className="card-head">
        <span className="muted">{place}</span>
        <strong>
          <Text>{tool}</Text>
        </strong>
        <span className="muted">
          {used
            ? `${calls} of ${count(max_calls, "call")} made`
            : max_calls === 1
              ? "once"
              : `up to ${count(max_calls, "time")}`}
        </span>
      </div>
      <dl className="fields">
        {Object.entries(args).map(([name, bound]) => (
          <div key={name}>
            <dt>
              <Text>{name}</Text>
            </dt>
            <dd>
              <Bound bound={bound} /> {bound.optional && <span className="muted">or left out</span>}
            </dd>
          </div>
        ))}
      </dl>
      <div className="stack card-foot">
        {purpose && (
          <p>
            <span className="muted">The agent's purpose:</span> <LongText>{purpose}</LongText>
          </p>
        )}
        {actions.map((action) => (
          <div key={action.action} className="about">
            <RungLabel {...action} />
            <Labelled as={EFFECTS[action.effect]} />
            <Sentence>{fateOf(action)}</Sentence>
          </div>
        ))}
      </div>
    </li>
  );
}

function fateOf({ action, rung, proceeds, approve_if, rollback }: PlanAction): string {
  if (rung === "shadow") return `${action} is in shadow, so these calls will not run.`;
  if (!proceeds)
    return `${action} ${rung === "advisory" ? "is advisory" : "needs several approvers"}, so each call is still held.`;
  return `As ${action}, these calls ${rung === "autonomous" ? "need no plan" : "proceed"}${approve_if ? `, but are held when \`${approve_if}\`` : ""}.${rollback ? ` Rollback: ${rollback}` : ""}`;
}

function Bound({ bound }: { bound: ArgumentBound }): ReactElement {
  if ("any" in bound) return <Badge tone="warn">Anything</Badge>;
  if ("equals" in bound) return <Value of={bound.equals} />;
  if ("one_of" in bound) {
    return (
      <>
        one of <Value of={bound.one_of} />
      </>
    );
  }
  return (
    <>
      <Value of={bound.min ?? 0} /> to <Value of={bound.max} />
      {bound.sum !== undefined && (
        <>
          , and <Value of={bound.sum} /> in all
        </>
      )}
    </>
  );
}
