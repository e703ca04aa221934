import { ArrowRight } from "lucide-react";
import type { ReactElement } from "react";
import type { Receipt } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useList } from "../../data/reads.js";
import { Badge, RungLabel } from "../../ui/badge.js";
import { Page } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Sentence, Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { causeOf, kindOf } from "../../words/receipts.js";

export function Receipts(): ReactElement {
  const list = useList("receipts", api.listReceipts, { order: "newest" }, "slow");
  return (
    <Page
      title="Receipts"
      about="Every change of rung, with the evidence for it. Anyone can recompute one from the ledger."
    >
      <Listed
        list={list}
        empty={
          <Empty title="No receipts yet">
            Apply a policy with `rungs apply`. Each action gets a receipt for the rung that it starts on.
          </Empty>
        }
      >
        {(receipts) => <ReceiptTable receipts={receipts} />}
      </Listed>
    </Page>
  );
}

export function Move({ receipt: { from, to: rung, basis } }: { receipt: Receipt }): ReactElement {
  return (
    <span className="move">
      {from && (
        <>
          <RungLabel rung={from} />
          <ArrowRight role="img" aria-hidden={false} aria-label="to" />
        </>
      )}
      <RungLabel rung={rung} basis={basis} />
    </span>
  );
}

export function ReceiptTable({ receipts, ofOneAction }: { receipts: Receipt[]; ofOneAction?: boolean }): ReactElement {
  const what = (receipt: Receipt): ReactElement => (
    <>
      <a href={to.receipt(receipt.id)}>
        <Text>{ofOneAction ? kindOf(receipt) : `${kindOf(receipt)} of ${receipt.action}`}</Text>
      </a>{" "}
      {receipt.contradicted && <Badge tone="bad">Contradicted</Badge>}
      <p className="muted">
        <Sentence>{causeOf(receipt)}</Sentence>
      </p>
    </>
  );
  return (
    <Table
      label="Receipts"
      rows={receipts}
      keyOf={({ id }) => id}
      columns={[
        { head: "Change", cell: what, kind: "wide" },
        { head: "Rung", cell: (receipt) => <Move receipt={receipt} /> },
        ofOneAction
          ? { head: "Version", cell: ({ version }) => <Text>{version}</Text> }
          : { head: "Agent", cell: ({ agent }) => <Text>{agent}</Text> },
        { head: "When", cell: ({ time }) => <Ago time={time} />, kind: "number" },
      ]}
    />
  );
}
