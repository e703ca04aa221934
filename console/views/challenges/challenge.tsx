import type { ReactElement } from "react";
import type { Challenge } from "../../../src/api/challenges.js";
import { api } from "../../data/http.js";
import { useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Labelled, Meter, RungLabel } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Figure, Page, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import { Facts } from "../../ui/values.js";
import { contest, isOpen, points, STATUSES } from "../../words/challenges.js";
import { capital, count, exactTime, number, percent } from "../../words/figures.js";
import { Differences } from "./differences.js";
import { SignTakeOver, Withdraw } from "./orders.js";

export function ChallengePage({ id }: { id: string }): ReactElement {
  const read = useRead(["challenge", id], () => api.getChallenge(id), "slow");
  const { data } = read;
  const about = data && (
    <>
      <Labelled as={STATUSES[data.status]} />
      <Text>{`${data.agent} · ${contest(data)}`}</Text>
    </>
  );
  const actions = data && isOpen(data) && (
    <>
      {data.status === "ready" && <SignTakeOver of={data} />}
      <Withdraw of={data} />
    </>
  );
  return (
    <Page
      title={data ? `Challenge for ${data.action}` : "Challenge"}
      up={["Challenges", to.challenges()]}
      about={about}
      actions={actions}
    >
      <Loaded read={read}>
        {(challenge) => (
          <>
            <Prospect of={challenge} />
            <Progress of={challenge} />
            <Terms of={challenge} />
            {challenge.pairs.total > 0 && <Differences of={challenge} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Prospect({ of: challenge }: { of: Challenge }): ReactElement {
  const { id, status, blockers, pairs, receipt, signed_by, summary } = challenge;
  const mayJudge = useMay("label items");
  if (status !== "open") {
    const proof = receipt && (
      <a className="button" href={to.receipt(receipt)}>
        See the receipt
      </a>
    );
    return (
      <Notice tone={STATUSES[status][1]} action={proof}>
        <Sentence>{capital(summary)}</Sentence>{" "}
        {status === "ready" && signed_by.length > 0 && <Text>{`Signed so far by ${signed_by.join(", ")}.`}</Text>}
      </Notice>
    );
  }
  const judging = pairs.unjudged + pairs.by_scorers > 0 && (
    <a className={mayJudge ? "button primary" : "button"} href={to.pairs(id)}>
      {mayJudge ? "Judge pairs" : "See the pairs"}
    </a>
  );
  return (
    <>
      {blockers.map(({ code, message }) => (
        <Notice
          key={message}
          tone={code === "evidence" ? "plain" : "warn"}
          action={(code === "evidence" || code === "scorers") && judging}
        >
          <Sentence>{`${capital(message)}.`}</Sentence>{" "}
          {code === "evidence" && pairs.unjudged === 0 && (
            <Sentence>`rungs challenge --help` says how to add pairs.</Sentence>
          )}
        </Notice>
      ))}
    </>
  );
}

function Progress({ of: challenge }: { of: Challenge }): ReactElement {
  const { total, unjudged, wins, losses, both_good, both_bad, by_scorers } = challenge.pairs;
  const [judged, needed] = [total - unjudged, challenge.pairs_needed];
  return (
    <div className="figures">
      <Figure label="Pairs judged" value={number(judged)}>
        Of {number(total)}
        {by_scorers > 0 && `, and ${number(by_scorers)} of them by scorers`}
        {needed > 0 && (
          <Meter share={judged / (judged + needed)} label={`${count(needed, "more clean pair")} needed`} />
        )}
      </Figure>
      <Figure label="Won" value={number(wins)}>
        Only the challenger was good
      </Figure>
      <Figure label="Lost" value={number(losses)}>
        Only the incumbent was good, or the challenger gave nothing
      </Figure>
      <Figure label="Tied" value={number(both_good + both_bad)}>
        {number(both_good)} both good, {number(both_bad)} both bad
      </Figure>
    </div>
  );
}

function Terms({ of: challenge }: { of: Challenge }): ReactElement {
  const { id, agent, action, rung, margin, success, confidence, attempt, scorers, by, time } = challenge;
  const version = (name: string): ReactElement => (
    <a href={to.action({ agent, action, version: name })}>
      <Text>{`Version ${name}`}</Text>
    </a>
  );
  return (
    <Section title="The frozen terms" aside={<Text>{`Opened ${exactTime(time)}, by ${by}`}</Text>}>
      <Facts
        of={{
          Challenger: version(challenge.challenger),
          Incumbent: version(challenge.incumbent),
          "At stake": <RungLabel rung={rung} />,
          Margin: `Its success rate must be less than ${points(margin)} below the incumbent's`,
          "Its own rate": `At least ${percent(Math.max(0, success - margin))}: the bar's ${percent(success)}, less the margin`,
          "How sure": `${percent(confidence)} over all attempts on this incumbent, of which this is number ${attempt}`,
          "Who judges":
            isOpen(challenge) &&
            (scorers.length > 0
              ? `People, or ${scorers.join(", ")}, whose errors narrow the margin and raise the rate`
              : "People only, since no scorer has earned the right"),
          Id: <code>{id}</code>,
        }}
      />
    </Section>
  );
}
