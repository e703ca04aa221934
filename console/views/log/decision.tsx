import type { ReactElement } from "react";
import { changesBetween } from "../../../src/api/changes.js";
import type { Decision, DecisionJudgment } from "../../../src/api/decisions.js";
import { isJsonObject } from "../../../src/api/json.js";
import { api } from "../../data/http.js";
import { useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Badge, Labelled } from "../../ui/badge.js";
import { Ask } from "../../ui/dialog.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Page, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { LongText, Sentence, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { Changes, Facts } from "../../ui/values.js";
import { STATES } from "../../words/decisions.js";
import { duration, exactTime } from "../../words/figures.js";
import { BadOutcomeFields, judgeBad } from "../calls/judging.js";
import {
  Arguments,
  CallAbout,
  CanaryNotice,
  Context,
  checksOf,
  Earlier,
  Edit,
  Result,
  RunSoFar,
} from "../calls/parts.js";

export function DecisionPage({ id }: { id: string }): ReactElement {
  const read = useRead(["decision", id], () => api.getDecision(id));
  const { data } = read;
  const about = data && (
    <>
      <Labelled as={STATES[data.state]} />
      <CallAbout call={data} />
    </>
  );
  return (
    <Page
      title={data?.tool || data?.action || "Decision"}
      up={["Decisions", to.log()]}
      about={about}
      actions={data && <Actions call={data} />}
    >
      <Loaded read={read}>
        {(call) => (
          <div className="columns uneven">
            <div className="stack wide roomy">
              {call.canary && <CanaryNotice canary={call.canary} />}
              {call.earlier && <Earlier id={call.earlier} />}
              <Section title="Arguments">
                <Arguments call={call} />
              </Section>
              <Edit call={call} />
              <Result call={call} />
              <Context call={call} />
              <Judgments call={call} />
              {call.run !== null && <RunSoFar agent={call.agent} run={call.run} current={id} />}
            </div>
            <Section title="On whose authority">
              <div className="card padded">
                <Authority call={call} />
              </div>
            </Section>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ call: { id, state, action, canary } }: { call: Decision }): ReactElement | null {
  const mayJudge = useMay("record outcomes");
  if (state === "held" || state === "unknown") {
    return (
      <a className="button primary" href={to.inbox(state, id)}>
        Open in the inbox
      </a>
    );
  }
  if (!mayJudge || action === null || canary) return null;
  return (
    <>
      <Ask
        label="Judge good"
        title="Was this call right?"
        act={(fields) => api.recordOutcome(id, { good: true, reason: textOf(fields, "reason") })}
      >
        <ReasonField optional />
      </Ask>
      <Ask label="Judge bad" danger title="Was this call wrong?" act={(fields) => judgeBad(id, fields)}>
        <BadOutcomeFields />
      </Ask>
    </>
  );
}

function Authority({ call }: { call: Decision }): ReactElement {
  const { id, time, reason, review, receipt, policy_version, requested_by, version, result, evidence } = call;
  const answered =
    review &&
    `${review.answer === "reject" ? "Rejected" : "Approved"} ${review.inferred ? "at the agent's own prompt (inferred)" : `by ${review.by}`} after ${duration(review.seconds * 1000)}${review.reason ? `: ${review.reason}` : "."}`;
  return (
    <Facts
      of={{
        Verdict: <Sentence>{reason}</Sentence>,
        Review: answered,
        Checks: checksOf(call),
        Rung: receipt && <a href={to.receipt(receipt)}>See its receipt</a>,
        Policy: policy_version && <a href={to.policy(policy_version)}>Version {policy_version}</a>,
        "Asked by": `${requested_by}, version ${version}`,
        "Asked at": exactTime(time),
        Settled: result?.settled_by && `By ${result.settled_by}${result.reason ? `: ${result.reason}` : "."}`,
        Evidence:
          review?.counted === false && evidence?.good === null
            ? "The approval does not count, so it waits to be judged."
            : evidence?.picked
              ? "Picked: it enters the success rate."
              : "Not picked: it counts only if it goes wrong.",
        Rollback: call.rollback,
        Id: <code>{id}</code>,
      }}
    />
  );
}

const SOURCES: Record<DecisionJudgment["source"], string> = {
  rule: "A rule of the policy",
  review: "in the review",
  person: "afterwards",
  judge: "as an evaluator",
  run_person: "with the whole run",
  run_judge: "as an evaluator of the whole run",
};

function Judgments({ call: { evidence, args, tool } }: { call: Decision }): ReactElement | null {
  if (!evidence?.judgments.length) return null;
  return (
    <Section minor title="Judgments">
      <ul className="card rows">
        {evidence.judgments.map(({ source, good, critical, by, time, reason, actual }) => {
          const differences = isJsonObject(actual) ? changesBetween({ tool, args }, actual) : [];
          return (
            <li key={source}>
              <div className="spread">
                <span>
                  <Badge tone={good ? "good" : "bad"}>{critical ? "Critical" : good ? "Good" : "Bad"}</Badge>{" "}
                  <Text>{by === null ? SOURCES.rule : `${by}, ${SOURCES[source]}`}</Text>
                </span>
                <span className="muted">
                  <Ago time={time} />
                </span>
              </div>
              {reason && (
                <p>
                  <LongText>{reason}</LongText>
                </p>
              )}
              {differences.length > 0 && (
                <div className="card">
                  <p className="muted">The agent's call, and then what the person did</p>
                  <Changes of={differences} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
