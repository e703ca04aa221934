import type { ReactElement } from "react";
import { changesBetween } from "../../../src/api/changes.js";
import type { Decision } from "../../../src/api/decisions.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList, useRead } from "../../data/reads.js";
import { Badge, Labelled, RungLabel, Unprotected } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { Changes, Fields, Output } from "../../ui/values.js";
import { EFFECTS, gist, STATES, shortened } from "../../words/decisions.js";
import { exactTime } from "../../words/figures.js";

/** The parts of a call that the inbox and the log both show. */

export function CallAbout({ call }: { call: Decision }): ReactElement {
  const { agent, action, version, rung, basis, effect, mode, time } = call;
  return (
    <>
      {action === null ? (
        <Text>{`${agent} · no action`}</Text>
      ) : (
        <a href={to.action({ agent, action, version })}>
          <Text>{`${agent} · ${action}`}</Text>
        </a>
      )}
      {rung && <RungLabel rung={rung} basis={basis} />}
      {effect && <Labelled as={EFFECTS[effect]} />}
      {mode === "observe" && <Unprotected />}
      <Ago time={time} />
    </>
  );
}

export function Arguments({ call }: { call: Decision }): ReactElement {
  return (
    <div className="card">
      <Fields of={call.args} none={call.erased ? "They have been erased." : "It has no arguments."} />
    </div>
  );
}

export function Context({ call }: { call: Pick<Decision, "context"> }): ReactElement | null {
  if (Object.keys(call.context).length === 0) return null;
  return (
    <Section minor title="Context" aside="From the calling code">
      <div className="card">
        <Fields of={call.context} none="" />
      </div>
    </Section>
  );
}

export function Result({ call: { result } }: { call: Decision }): ReactElement | null {
  if (!result || result.output === null) return null;
  return (
    <Section minor title="What the tool returned">
      <div className="card">
        <Output of={result.output} />
      </div>
    </Section>
  );
}

export function Edit({ call: { original_args, args, review } }: { call: Decision }): ReactElement | null {
  if (!original_args) return null;
  return (
    <Section minor title="What the reviewer changed" aside={review && <Text>{review.by}</Text>}>
      <div className="card">
        <Changes of={changesBetween(original_args, args)} />
      </div>
    </Section>
  );
}

const CHECKS = { passed: "good", failed: "bad", unavailable: "warn" } as const;

export function checksOf({ checks }: Decision): ReactElement | null {
  if (checks.length === 0) return null;
  return (
    <span className="badges">
      {checks.map(({ name, status }) => (
        <Badge key={name} tone={CHECKS[status]}>
          <Text>{`${name}: ${status}`}</Text>
        </Badge>
      ))}
    </span>
  );
}

/** The same call, asked for before. */
export function Earlier({ id }: { id: string }): ReactElement {
  const { review, state } = useRead(["decision", id], () => api.getDecision(id)).data ?? {};
  const answered =
    review && `${review.by} ${review.edited ? "edited" : review.answer === "reject" ? "rejected" : "approved"} it`;
  const then = answered
    ? `${answered}${review.reason ? `: ${review.reason}` : "."}`
    : state
      ? `Its state is ${state}.`
      : "";
  return (
    <Notice tone="warn">
      The agent has <a href={to.decision(id)}>made this same call before</a>. <Text lines>{then}</Text>
    </Notice>
  );
}

export function Timeline({ calls, current }: { calls: Decision[]; current?: string }): ReactElement {
  return (
    <ol className="timeline">
      {calls.map((call) => (
        <li key={call.id} className={STATES[call.state][1]} aria-current={call.id === current || undefined}>
          <div className="spread">
            <span>
              <a href={to.decision(call.id)}>
                <Text>{call.tool || call.action || ""}</Text>
              </a>{" "}
              <Labelled as={STATES[call.state]} /> {call.review?.edited && <Badge>Edited</Badge>}{" "}
              {call.evidence?.good === false && <Badge tone="bad">Judged bad</Badge>}
            </span>
            <span className="muted">
              {call.id === current ? (
                "This call"
              ) : current === undefined ? (
                exactTime(call.time)
              ) : (
                <Ago time={call.time} />
              )}
            </span>
          </div>
          <code className="gist">
            <Text>{gist(call)}</Text>
          </code>
          {call.result && call.result.output !== null && (
            <code className="gist">
              <Text>{`→ ${shortened(JSON.stringify(call.result.output))}`}</Text>
            </code>
          )}
          {current === undefined && (
            <p className="muted">
              <Sentence>{call.reason}</Sentence>
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}

const CALLS_SO_FAR = 8;

export function RunSoFar({ agent, run, current }: { agent: string; run: string; current: string }): ReactElement {
  const list = useList("decisions", api.listDecisions, { agent, run, order: "newest", limit: CALLS_SO_FAR });
  const whole = (
    <a href={to.run(agent, run)}>
      <Text>{run}</Text>
    </a>
  );
  return (
    <Section minor title="The run so far" aside={whole}>
      <Loaded read={list}>
        {(calls) => (
          <>
            {list.more && (
              <p className="muted">
                These are the latest {calls.length} calls. <a href={to.run(agent, run)}>See the whole run</a>.
              </p>
            )}
            {calls.length === 0 ? (
              <p className="muted">It has made no call yet.</p>
            ) : (
              <Timeline calls={calls.toReversed()} current={current} />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function CanaryNotice({ canary: { passed, why } }: { canary: NonNullable<Decision["canary"]> }): ReactElement {
  return (
    <Notice tone={passed ? "bad" : "plain"}>
      <strong>{passed ? "This was a canary, and it was let through." : "This was a canary."}</strong> The policy planted
      it to test reviewers, and it never ran. <Text lines>{why}</Text>
    </Notice>
  );
}
