import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { RecordedPolicy } from "../../../src/api/administration.js";
import { api } from "../../data/http.js";
import { setQuery, to, usePlace } from "../../data/places.js";
import { useList, useRead } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed, Loaded, More } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { exactTime } from "../../words/figures.js";
import { Difference, Source } from "./source.js";

export function PolicyPage({ version }: { version: number | undefined }): ReactElement {
  const versions = useList("policies", api.listPolicyVersions, {}, "slow");
  const latest = versions.data?.[0]?.policy_version;
  const shown = version ?? latest ?? 1;
  const empty = (
    <Empty title="No policy is in force">
      Until one is, every call is denied. Write one with `rungs init`, and apply it with `rungs apply`.
    </Empty>
  );
  return (
    <Page
      title="Policy"
      about={<Sentence>What each agent may do, and the bar that it must meet. Change it with `rungs apply`.</Sentence>}
    >
      <Listed list={{ ...versions, more: null }} empty={empty}>
        {(items) => (
          <div className="columns uneven">
            <Version number={shown} />
            <Section title="History">
              <ul className="card rows">
                {items.map(({ policy_version, by, time }) => (
                  <li key={policy_version} className={policy_version === shown ? "chosen" : undefined}>
                    <div className="spread">
                      <a href={to.policy(policy_version)} aria-current={policy_version === shown ? "page" : undefined}>
                        Version {policy_version}
                      </a>
                      {policy_version === latest && <Badge tone="good">In force</Badge>}
                    </div>
                    <span className="muted">
                      <Text>{by}</Text>, <Ago time={time} />
                    </span>
                  </li>
                ))}
              </ul>
              <More list={versions} />
            </Section>
          </div>
        )}
      </Listed>
    </Page>
  );
}

function usePolicy(policy_version: number): UseQueryResult<RecordedPolicy> {
  return useRead(["policy", policy_version], () => api.getPolicy({ policy_version }), "never");
}

function Version({ number }: { number: number }): ReactElement {
  const read = usePolicy(number);
  const changes = usePlace().query.show === "changes" && number > 1;
  const toggle = number > 1 && (
    <Button onClick={() => setQuery({ show: changes ? undefined : "changes" })}>
      {changes ? "Show all of it" : "Show what changed"}
    </Button>
  );
  return (
    <Section title={`Version ${number}`} aside={toggle}>
      <Loaded read={read}>
        {({ text, by, time }) => (
          <>
            <p className="muted">
              Applied by <Text>{by}</Text> on {exactTime(time)}.
            </p>
            {text === null ? (
              <Empty title="Its text has been erased">The rules that it set are still in the ledger.</Empty>
            ) : changes ? (
              <Changed text={text} since={number - 1} />
            ) : (
              <Source text={text} />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Changed({ text, since }: { text: string; since: number }): ReactElement {
  return <Loaded read={usePolicy(since)}>{(before) => <Difference before={before.text ?? ""} after={text} />}</Loaded>;
}
