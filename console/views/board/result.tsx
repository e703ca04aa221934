import type { ReactElement } from "react";
import type { BoardResult, RecordedAction } from "../../../src/api/board-records.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import { Facts } from "../../ui/values.js";
import { capital, count, exactTime, number, percent } from "../../words/figures.js";
import { nameOf } from "./results.js";

export function ResultPage({ id }: { id: string }): ReactElement {
  const read = useRead(["result", id], () => api.getBoardResult(id), "slow");
  return (
    <Page
      title={read.data ? `Board result for ${nameOf(read.data)}` : "Board result"}
      up={["Board results", to.results()]}
    >
      <Loaded read={read}>
        {(result) => (
          <>
            {[...new Set(result.warnings)].map((warning) => (
              <Notice key={warning} tone="warn">
                <Sentence>{warning}</Sentence>
              </Notice>
            ))}
            {result.actions.map((each) => (
              <ActionResult key={each.action} result={result} of={each} />
            ))}
            <Provenance result={result} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function ActionResult({
  result,
  of: { action, verdict, figures, causes, meets_bar, why_not },
}: {
  result: BoardResult;
  of: RecordedAction;
}): ReactElement {
  const { k, tasks, trials, failed, errored, ungated, pass_hat_k: all } = figures;
  return (
    <section className="card">
      <header className="card-head">
        <h2>
          <a href={to.action({ ...result, action })}>
            <Text>{action}</Text>
          </a>
        </h2>
        <Badge tone={verdict === "promote" ? "good" : "warn"}>{capital(verdict)}</Badge>
      </header>
      <div className="padded">
        <Facts
          of={{
            "To do first": causes.length > 0 && <Sentence>{causes.map(({ message }) => message).join("\n")}</Sentence>,
            Trials: `${number(trials - failed)} of ${number(trials)} passed, over ${count(tasks, "task")}${errored > 0 ? `; ${number(errored)} ended in an error` : ""}`,
            [`Passes ${k} in a row`]: all
              ? `${percent(all.value)} of tasks, likely between ${percent(all.low)} and ${percent(all.high)}`
              : "Not measured",
            "Ungated calls": ungated === null ? "Not measured" : number(ungated),
            "The bar, today":
              meets_bar === null ? (
                "It asks for no board result."
              ) : (
                <Sentence>{meets_bar ? "This result meets it." : `Not met: ${why_not}.`}</Sentence>
              ),
          }}
        />
      </div>
    </section>
  );
}

function Provenance({
  result: { id, model, tested_at, time, by, evaluator, files, traces },
}: {
  result: BoardResult;
}): ReactElement {
  return (
    <Section title="Where it came from">
      <Facts
        of={{
          Model: model,
          Tested: exactTime(tested_at),
          Recorded: `${exactTime(time)}, by ${by}`,
          Files: files.map(({ file, sha256 }) => (
            <p key={sha256 + file}>
              <Text>{file}</Text> <code className="muted">{sha256}</code>
            </p>
          )),
          Evaluator: <code>{evaluator}</code>,
          Traces: traces > 0 && <Sentence>{`${number(traces)} queued for review, in \`rungs traces list\``}</Sentence>,
          Id: <code>{id}</code>,
        }}
      />
    </Section>
  );
}
