import type { ReactElement } from "react";
import type { ActionRef, LimitUse } from "../../../src/api/reports.js";
import type { Standing } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList, useRead, useStandings } from "../../data/reads.js";
import { Badge, Labelled, Meter, RungLabel, Unprotected } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed, Loaded } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { EFFECTS } from "../../words/decisions.js";
import { duration, number } from "../../words/figures.js";
import { inPlainUnits } from "../../words/ladder.js";
import { OpenChallenges } from "../challenges/challenges.js";
import { Demote, Grant, Promote } from "../ladder/orders.js";
import { ATTENTION, SeeCycles } from "../ladder/rows.js";
import { StopAction, StopsInForce } from "../ladder/stops.js";
import { BarFacts } from "../receipts/bar.js";
import { ReceiptTable } from "../receipts/receipts.js";
import { OutcomeChart } from "./chart.js";
import { LatestCycles } from "./cycles.js";
import { Outlook } from "./outlook.js";
import { OverridePatterns } from "./overrides.js";

export function ActionPage(ref: ActionRef): ReactElement {
  const read = useStandings(ref.agent, ref.action);
  const standing = read.data?.find(({ version }) => version === ref.version);
  const actions = standing && (
    <>
      <Promote standing={standing} />
      <Grant standing={standing} />
      <Demote standing={standing} />
      <StopAction standing={standing} />
    </>
  );
  return (
    <Page
      title={ref.action}
      up={["Ladder", to.ladder()]}
      about={standing && <About standing={standing} />}
      actions={actions}
    >
      <Loaded read={read}>
        {(versions) =>
          standing ? (
            <Record standing={standing} versions={versions} />
          ) : versions.length > 0 ? (
            <Versions versions={versions} shown={ref.version} />
          ) : (
            <Empty title="The policy has no such action">
              It may have been renamed or removed. Its calls and receipts are still on record.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function About({ standing }: { standing: Standing }): ReactElement {
  const { agent, version, effect, mode } = standing;
  return (
    <>
      <RungLabel {...standing} />
      <Text>{version === "default" ? agent : `${agent} · ${version}`}</Text>
      <Labelled as={EFFECTS[effect]} />
      {mode === "observe" ? <Unprotected /> : <Badge>Enforced</Badge>}
    </>
  );
}

function Record({ standing, versions }: { standing: Standing; versions: Standing[] }): ReactElement {
  const { agent, action, version } = standing;
  const report = useRead(
    ["report", agent, action, version],
    () => api.getActionReport({ agent, action, version }),
    "slow",
  );
  const receipts = useList("receipts", api.listReceipts, { agent, action, order: "newest" }, "slow");
  return (
    <>
      <StopsInForce on={standing} />
      {standing.attention.map(
        ({ code, message }) =>
          code !== "stopped" && (
            <Notice key={code} tone={ATTENTION[code][1]} action={code === "degraded" && <SeeCycles of={standing} />}>
              <Sentence>{inPlainUnits(message, standing.bar)}</Sentence>
            </Notice>
          ),
      )}
      <Outlook standing={standing} />
      <OpenChallenges of={standing} />
      <LatestCycles of={standing} />
      <Loaded read={report}>
        {({ periods, overrides, limits }) => (
          <>
            <Section title="Outcomes" aside={<a href={to.log({ agent, action })}>See its calls</a>}>
              <OutcomeChart periods={periods} />
            </Section>
            <OverridePatterns overrides={overrides} />
            <div className="columns">
              <Section title="Limits">
                <Limits limits={limits} />
              </Section>
              <Section title="The frozen bar">
                <div className="card padded">
                  <BarFacts bar={standing.bar} />
                </div>
              </Section>
            </div>
          </>
        )}
      </Loaded>
      <Versions versions={versions} shown={version} />
      <Section title="Rung changes">
        <Listed list={receipts} empty={null}>
          {(items) => <ReceiptTable receipts={items} ofOneAction />}
        </Listed>
      </Section>
    </>
  );
}

function Limits({ limits }: { limits: LimitUse[] }): ReactElement {
  if (limits.length === 0)
    return <Empty title="No limits">Add `limits` to the policy to cap what it can do in a day or a run.</Empty>;
  return (
    <ul className="card rows">
      {limits.map(({ sum, max, window_ms, used }) => (
        <li key={JSON.stringify([sum, max, window_ms])}>
          <div className="spread">
            <Sentence>{`${sum === null ? "Calls" : `Sum of \`${sum}\``} ${window_ms === null ? "in each run" : `in the last ${duration(window_ms)}`}`}</Sentence>
            <strong>{used === null ? `at most ${number(max)}` : `${number(used)} of ${number(max)}`}</strong>
          </div>
          {used !== null && (
            <Meter
              share={used / max}
              tone={used >= 0.8 * max ? "warn" : "accent"}
              label={`${number(used)} of ${number(max)} used`}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function Versions({ versions, shown }: { versions: Standing[]; shown: string }): ReactElement {
  const name = (each: Standing): ReactElement => (
    <>
      <a href={to.action(each)} aria-current={each.version === shown ? "page" : undefined}>
        <Text>{each.version}</Text>
      </a>{" "}
      {each.retired && <Badge>Retired</Badge>} {!each.registered && <Badge tone="warn">Not registered</Badge>}
    </>
  );
  return (
    <Section title="Versions" aside="Each model, prompt and set of tools earns its own rung">
      <Table
        label="Versions"
        rows={versions}
        keyOf={({ version }) => version}
        columns={[
          { head: "Version", cell: name, kind: "wide" },
          { head: "Rung", cell: (each) => <RungLabel {...each} /> },
          { head: "Calls", cell: ({ lifetime }) => number(lifetime.calls.total), kind: "number" },
          { head: "Judged good", cell: ({ lifetime }) => number(lifetime.calls.good), kind: "number" },
          { head: "Judged bad", cell: ({ lifetime }) => number(lifetime.calls.bad), kind: "number" },
          { head: "Denied", cell: ({ lifetime }) => number(lifetime.denied), kind: "number" },
        ]}
      />
    </Section>
  );
}
