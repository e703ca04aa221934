import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { Scorecard } from "../../../src/api/scorecard.js";
import { notesOf, scopeOf } from "../../../src/api/scorecard-words.js";
import { patientApi } from "../../data/http.js";
import { usePlace } from "../../data/places.js";
import { Button } from "../../ui/button.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Loaded } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { count } from "../../words/figures.js";
import { Filters, queryAt } from "./filters.js";
import { Groups } from "./groups.js";
import { Reach, Rows, Warnings } from "./rows.js";

export function ScorecardPage(): ReactElement {
  const { query } = usePlace();
  // It reads every run of the period, so it does not follow the ledger, and is dropped when nobody waits for it.
  const read = useQuery({
    queryKey: ["scorecard", query],
    queryFn: ({ signal }) => patientApi(signal).getScorecard(queryAt(query)),
    meta: { pace: "never" },
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  const { data } = read;
  return (
    <Page
      title="Scorecard"
      about="What agents complete, and the human work, risk and cost behind it."
      actions={
        <>
          <Button disabled={!data} onClick={() => data && download(data)}>
            Download JSON
          </Button>
          <Button disabled={read.isFetching} onClick={read.refetch}>
            Refresh
          </Button>
        </>
      }
    >
      <Filters />
      <Loaded read={read}>{(scorecard) => <Report scorecard={scorecard} />}</Loaded>
    </Page>
  );
}

function Report({ scorecard }: { scorecard: Scorecard }): ReactElement {
  const { overall, groups, criteria } = scorecard;
  if (overall.runs === 0)
    return <Empty title="No runs to score">Choose a longer period, or give each of the agent's calls a `run`.</Empty>;
  return (
    <>
      <Section title={count(overall.runs, "run")}>
        <Rows card={overall} />
      </Section>
      <Warnings card={overall} />
      {groups.length > 0 && <Groups scorecard={scorecard} />}
      <Reach card={overall} />
      <Section title="How the runs were counted">
        <div className="stack muted">
          {[
            `${scopeOf(scorecard)}.`,
            ...criteria.map(({ agent, text, runs }) => `Criterion for ${count(runs, "run")} of ${agent}: ${text}`),
            ...notesOf(scorecard),
          ].map((note) => (
            <p key={note}>
              <Text lines>{note}</Text>
            </p>
          ))}
        </div>
      </Section>
    </>
  );
}

function download(scorecard: Scorecard): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(scorecard, null, 2)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "scorecard.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
