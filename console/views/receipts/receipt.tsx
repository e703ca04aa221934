import { Printer } from "lucide-react";
import type { ReactElement } from "react";
import type { Receipt } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Button } from "../../ui/button.js";
import { Failure, Notice } from "../../ui/notice.js";
import { Page, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { Sentence, Text } from "../../ui/text.js";
import { Facts } from "../../ui/values.js";
import { count, exactTime } from "../../words/figures.js";
import { causeOf, evidenceOf, kindOf } from "../../words/receipts.js";
import { BarFacts } from "./bar.js";
import { Move } from "./receipts.js";

export function ReceiptPage({ id }: { id: string }): ReactElement {
  const read = useRead(["receipt", id], () => api.getReceipt(id), "slow");
  const printing = read.data && (
    <Button onClick={() => print()}>
      <Printer /> Print
    </Button>
  );
  return (
    <Page
      title={read.data ? `${kindOf(read.data)} of ${read.data.action}` : "Receipt"}
      up={["Receipts", to.receipts()]}
      actions={printing}
    >
      <Loaded read={read}>{(receipt) => <Paper receipt={receipt} />}</Loaded>
    </Page>
  );
}

function Paper({ receipt }: { receipt: Receipt }): ReactElement {
  const { id, agent, action, version, time, by, signed_by, reason, evidence, contradicted, policy_version } = receipt;
  const link = (href: string, text: string): ReactElement => (
    <a href={href}>
      <Text>{text}</Text>
    </a>
  );
  return (
    <article className="card paper">
      <header className="stack">
        <Move receipt={receipt} />
        <p className="lead">
          <Sentence>{causeOf(receipt)}</Sentence>
        </p>
      </header>
      <Recomputed id={id} />
      {contradicted && (
        <Notice tone="bad">
          <strong>Contradicted.</strong> On {exactTime(contradicted.time)}, a late outcome of{" "}
          <a href={to.decision(contradicted.decision)}>one call</a> undid the evidence that this rests on.
        </Notice>
      )}
      <Facts
        of={{
          Action: link(to.action(receipt), action),
          Agent: `${agent}, version ${version}`,
          When: exactTime(time),
          ...(signed_by.length > 0 ? { "Signed by": signed_by.join(", ") } : { By: by ?? "A rule, acting alone" }),
          Reason: reason,
        }}
      />
      <Section title="Evidence">
        {evidence === null && <p className="muted">None. This change rests on the policy, or on a person's word.</p>}
        <Facts
          of={{
            ...evidenceOf(receipt),
            "Board result":
              evidence?.kind === "test" &&
              evidence.board_result &&
              link(to.result(evidence.board_result), evidence.board_result),
            "Scored cycle":
              evidence &&
              "eval_cycle" in evidence &&
              evidence.eval_cycle &&
              link(to.cycle(evidence.eval_cycle), evidence.kind === "scores" ? evidence.cycle : evidence.eval_cycle),
            Challenge: evidence?.kind === "challenge" && link(to.challenge(evidence.challenge), evidence.challenge),
            "Critical outcome":
              evidence?.kind === "critical" && link(to.decision(evidence.decision), evidence.decision),
            "Other version":
              evidence?.kind === "other_version" && `${evidence.version} was demoted to ${evidence.rung}`,
          }}
        />
      </Section>
      <Section title="The bar" aside={`Frozen ${exactTime(receipt.bar_frozen_at)}`}>
        <BarFacts bar={receipt.bar} />
      </Section>
      <Section title="In the ledger">
        <Facts
          of={{
            Receipt: <code>{id}</code>,
            Policy: link(to.policy(policy_version), `Version ${policy_version}`),
            [`Hash at event ${receipt.event}`]: <code>{receipt.hash}</code>,
            "Check it yourself": <code>rungs receipt {id}</code>,
          }}
        />
      </Section>
    </article>
  );
}

function Recomputed({ id }: { id: string }): ReactElement {
  const { data, dataUpdatedAt, error, refetch } = useRead(
    ["recomputation", id],
    () => api.recomputeReceipt(id),
    "never",
  );
  if (error)
    return (
      <Failure
        error={`It is not known whether this recomputes. ${error.message}`}
        action={<Button onClick={refetch}>Try again</Button>}
      />
    );
  if (!data) return <Notice>Recomputing from the ledger…</Notice>;
  return (
    <Notice tone={data.ok ? "good" : "bad"} urgent={!data.ok}>
      <strong>{data.ok ? "It recomputes." : "It does not recompute."}</strong>{" "}
      {data.ok ? (
        `Worked out again from ${count(data.events, "event")} of the Rungs ledger on ${exactTime(new Date(dataUpdatedAt).toISOString())}, it comes to the same.`
      ) : (
        <Sentence>{data.problems.join("\n")}</Sentence>
      )}
    </Notice>
  );
}
