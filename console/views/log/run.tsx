import { lazy, type ReactElement, Suspense } from "react";
import type { Plan } from "../../../src/api/plans.js";
import type { Run } from "../../../src/api/runs.js";
import { api } from "../../data/http.js";
import { useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useList, useRead } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Ask } from "../../ui/dialog.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed, Loaded, Loading } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { capital, count, number } from "../../words/figures.js";
import { Timeline } from "../calls/parts.js";
import { PlanSteps } from "../calls/plan-steps.js";

const CheckpointedRecord = lazy(async () => ({ default: (await import("./checkpointed.js")).CheckpointedRecord }));

export function RunPage({ agent, run }: { agent: string; run: string }): ReactElement {
  const read = useRead(["run", agent, run], () => api.getRun(agent, run));
  return (
    <Page title={run} up={["Decisions", to.log()]} about={read.data && <RunAbout run={read.data} />}>
      <Loaded read={read}>{(found) => <RunRecord run={found} />}</Loaded>
    </Page>
  );
}

export function RunAbout({
  run: { agent, calls, denials, cost, started_at, ended_at, outcome },
}: {
  run: Run;
}): ReactElement {
  return (
    <>
      {calls > 0 && <Badge tone={ended_at ? "plain" : "accent"}>{ended_at ? "Ended" : "Under way"}</Badge>}
      {outcome && (
        <Badge tone={outcome.good ? "good" : "bad"}>
          <Text>{`Judged ${outcome.good ? "good" : "bad"} by ${outcome.by}`}</Text>
        </Badge>
      )}
      <Text>{agent}</Text>
      <span>
        {count(calls, "call")}
        {denials > 0 && `, ${number(denials)} denied`}
        {cost !== null && `, cost ${cost}`}
      </span>
      <span>
        Began <Ago time={started_at} />
      </span>
    </>
  );
}

export function RunRecord({
  run: { agent, run, handoff, touches, checkpointed },
  minor,
}: {
  run: Run;
  minor?: boolean;
}): ReactElement {
  const calls = useList("decisions", api.listDecisions, { agent, run, limit: 100 });
  const plans = useList("plans", api.listPlans, { agent, run });
  return (
    <>
      {handoff && (
        <Notice tone="warn">
          <strong>
            Handed to a person <Ago time={handoff.time} />.
          </strong>{" "}
          {handoff.reason}{" "}
          {handoff.cause === "gave_up"
            ? minor && <a href={to.run(agent, run)}>Open the run's page</a>
            : handoff.evidence[0] && (
                <a href={to.decision(handoff.evidence.at(-1) ?? "")}>See the call that caused it</a>
              )}
        </Notice>
      )}
      {checkpointed && (
        <Suspense fallback={<Loading />}>
          <CheckpointedRecord agent={agent} run={run} minor={minor} />
        </Suspense>
      )}
      <Section title="Timeline" minor={minor}>
        <Listed list={calls} empty={<Empty title="No calls yet">They appear here as the agent makes them.</Empty>}>
          {(items) => <Timeline calls={items} />}
        </Listed>
      </Section>
      {touches && (
        <Section title="Recorded touches" minor={minor}>
          {touches.map(({ kind, initiated_by, active_minutes, by, time, reason }, at) => {
            const key = `${at}`;
            const spent = active_minutes === null ? "" : `, ${number(active_minutes)} min`;
            return (
              <p key={key}>
                <Text
                  lines
                >{`${capital(kind)}, initiated by the ${initiated_by}${spent}${reason ? `: ${reason}` : ""}`}</Text>{" "}
                <span className="muted">
                  <Text>{`Recorded by ${by}`}</Text> <Ago time={time} />
                </span>
              </p>
            );
          })}
        </Section>
      )}
      <Listed list={plans} empty={null}>
        {(items) => items.toReversed().map((plan) => <PlanRecord key={plan.id} plan={plan} minor={minor} />)}
      </Listed>
    </>
  );
}

function PlanRecord({ plan, minor }: { plan: Plan; minor?: boolean }): ReactElement {
  const { id, state, answers } = plan;
  const mayRevoke = useMay("stop or demote") && state === "approved";
  const aside = (
    <div className="buttons">
      <Badge tone={state === "approved" ? "good" : "plain"}>{capital(state)}</Badge>
      {state === "proposed" && <a href={to.inbox("plans", id)}>Open in the inbox</a>}
      {mayRevoke && (
        <Ask
          label="Revoke"
          danger
          title="Revoke this plan"
          act={(fields) => api.revokePlan(id, { reason: textOf(fields, "reason") })}
        >
          <p className="muted">The rest of this run's writes then go to a person.</p>
          <ReasonField hint="The agent is told it." />
        </Ask>
      )}
    </div>
  );
  return (
    <Section title="Flight plan" minor={minor} aside={aside}>
      {answers.map(({ answer, by, time, reason }) => (
        <p key={answer}>
          <Text
            lines
          >{`${{ approve: "Approved", reject: "Rejected", revoke: "Revoked" }[answer]} by ${by}${reason ? `: ${reason}` : ""}`}</Text>{" "}
          <span className="muted">
            <Ago time={time} />
          </span>
        </p>
      ))}
      <PlanSteps plan={plan} />
    </Section>
  );
}
