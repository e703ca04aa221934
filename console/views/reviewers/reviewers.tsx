import type { ReactElement } from "react";
import type { Reviewer } from "../../../src/api/oversight.js";
import { api } from "../../data/http.js";
import { useIdentity } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { count, duration, number, percent } from "../../words/figures.js";
import { Assisted } from "./assisted.js";
import { Flag } from "./flag.js";

export function Reviewers(): ReactElement {
  const list = useList("reviewers", api.listReviewers, { limit: 100 }, "slow");
  const own = useIdentity().role === "reviewer";
  return (
    <Page
      title="Reviewers"
      about={`An approval is evidence only if someone looked. These are ${own ? "your own" : "each person's"} last 30 days.`}
    >
      <Listed
        list={list}
        empty={
          <Empty title="No reviews yet">
            Answer a held call in the inbox. Review time, approval rate and overrules then appear here.
          </Empty>
        }
      >
        {(reviewers) => (
          <>
            {reviewers.map((each) => each.flag && <Flag key={each.name} name={each.name} flag={each.flag} />)}
            <Table
              label="Reviewers"
              rows={reviewers}
              keyOf={({ name }) => name}
              columns={[
                { head: "Reviewer", cell: nameCell, kind: "wide" },
                {
                  head: "Reviews",
                  cell: ({ reviews, load }) => figure(number(reviews), `${number(load.last_day)} in the last day`),
                  kind: "number",
                },
                {
                  head: "Usual time",
                  cell: ({ median_seconds: median, quick }) =>
                    figure(median === null ? "–" : duration(median * 1000), `${number(quick)} too quick`),
                  kind: "number",
                },
                {
                  head: "Approved as is",
                  cell: (each) =>
                    figure(
                      each.reviews ? percent(each.approved / each.reviews) : "–",
                      `${number(each.edited)} edited, ${number(each.rejected)} rejected`,
                    ),
                  kind: "number",
                },
                {
                  head: "Later overruled",
                  cell: ({ overruled, approved }) => figure(number(overruled), `of ${count(approved, "approval")}`),
                  kind: "number",
                },
                {
                  head: "Canaries caught",
                  cell: ({ canaries: { answered, passed } }) =>
                    answered ? figure(number(answered - passed), `of ${number(answered)}`) : figure("–", "none seen"),
                  kind: "number",
                },
              ]}
            />
          </>
        )}
      </Listed>
      <Section title="Actions at assisted" aside="A rung to pass through: it still takes people's time">
        <Assisted />
      </Section>
    </Page>
  );
}

function figure(value: string, note: string): ReactElement {
  return (
    <>
      {value}
      <p className="muted">{note}</p>
    </>
  );
}

function nameCell({ name, flag }: Reviewer): ReactElement {
  return (
    <>
      <a href={to.log({ reviewer: name })}>
        <Text>{name}</Text>
      </a>{" "}
      {flag && <Badge tone="bad">Flagged</Badge>}
    </>
  );
}
