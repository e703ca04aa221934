import type { ReactElement } from "react";
import type { Reviewer } from "../../../src/api/oversight.js";
import { api } from "../../data/http.js";
import { useIdentity, useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Ask } from "../../ui/dialog.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Sentence } from "../../ui/text.js";
import { toast } from "../../ui/toasts.js";
import { number } from "../../words/figures.js";

export function Flag({
  name,
  flag: { message, uncounted },
}: {
  name: string;
  flag: NonNullable<Reviewer["flag"]>;
}): ReactElement {
  const reader = useIdentity();
  const act = async (fields: FormData): Promise<void> => {
    await api.auditReviewer(name, { reason: textOf(fields, "reason") ?? "" });
    toast(`New approvals by ${name} count again.`);
  };
  const audit = reader.role === "admin" && reader.name !== name && (
    <Ask label="Record an audit" title={`Audit of ${name}`} confirm="Clear the flag" act={act}>
      <p className="muted">
        Their new approvals count again. Those that did not count stay unjudged until someone else judges them.
      </p>
      <ReasonField hint="What did you check, and what did you find?" />
    </Ask>
  );
  return (
    <Notice tone="bad" action={audit}>
      <strong>
        <Sentence>{message}</Sentence>
      </strong>{" "}
      Until another admin audits them, their approvals release calls but are no evidence ({number(uncounted)} so far).{" "}
      <a href={to.log({ reviewer: name })}>See their answers</a>
    </Notice>
  );
}

export function OwnFlag(): ReactElement | null {
  const { name, role } = useIdentity();
  const answers = useMay("answer or settle calls");
  const read = async (): Promise<Reviewer[]> => (answers ? (await api.listReviewers({ name })).items : []);
  const flag = useRead(["own flag"], read, "slow").data?.[0]?.flag;
  if (!flag) return null;
  return (
    <Notice tone="bad">
      <Sentence>{flag.message}</Sentence> Your approvals still release calls, but are no evidence until another admin
      has audited you under <a href={to.reviewers()}>Reviewers</a>.
      {role === "admin" && " If you are the only admin, make a token for a second one."}
    </Notice>
  );
}
