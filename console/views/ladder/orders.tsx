import type { ReactElement } from "react";
import { RUNGS, type Rung } from "../../../src/api/common.js";
import type { ActionRef } from "../../../src/api/reports.js";
import type { Signing, Standing } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { maySign, useIdentity, useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { Ask } from "../../ui/dialog.js";
import { Field, ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { toast } from "../../ui/toasts.js";
import { Facts } from "../../ui/values.js";
import { capital, count, percent } from "../../words/figures.js";
import { RUNG_MEANING } from "../../words/ladder.js";

interface Props {
  standing: Standing;
  look?: "quiet";
}

function refOf({ agent, action, version }: ActionRef): ActionRef {
  return { agent, action, version };
}

function announce({ action, to: rung, needed, receipt }: Signing): void {
  if (receipt) toast(`${action} is now ${rung}.`, ["See the receipt", to.receipt(receipt.id)]);
  else toast(`Signed. It waits for ${count(needed, "more signature")}.`);
}

export function Promote({ standing }: Props): ReactElement | null {
  const identity = useIdentity();
  const { next, signers, signatures, attempt, action, bar } = standing;
  const signed = signatures.some(({ by, grant }) => by === identity.name && !grant);
  if (!next?.ready || !maySign(identity, standing) || signed) return null;
  return (
    <Ask
      label="Sign promotion"
      look="primary"
      title={`Promote ${action} to ${next.rung}`}
      confirm="Sign"
      // Naming the rung keeps a signature from landing on the one after, if someone else has just signed.
      act={(fields) =>
        api.signPromotion({ ...refOf(standing), to: next.rung, reason: textOf(fields, "reason") }).then(announce)
      }
    >
      <Facts
        of={{
          "From then on": `${RUNG_MEANING[next.rung]}.`,
          Evidence: `${attempt.good} good and ${attempt.bad} bad: enough to be ${percent(bar.confidence)} sure that it is right more than ${percent(next.success)} of the time.`,
          Signatures:
            signers &&
            signers.count > 1 &&
            `${signers.count} are needed. So far: ${signatures.map(({ by }) => by).join(", ") || "none"}.`,
        }}
      />
      <ReasonField optional hint="It goes on the receipt." />
    </Ask>
  );
}

function RungField({ rungs }: { rungs: Rung[] }): ReactElement {
  return (
    <Field label="To">
      <select name="to">
        {rungs.map((rung) => (
          <option key={rung} value={rung}>
            {capital(rung)}: {RUNG_MEANING[rung].toLowerCase()}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Demote({ standing, look }: Props): ReactElement | null {
  const below = RUNGS.slice(0, RUNGS.indexOf(standing.rung)).reverse();
  if (!useMay("stop or demote") || below.length === 0) return null;
  const act = async (fields: FormData): Promise<void> => {
    const [receipt] = await api.demote({
      ...refOf(standing),
      to: fields.get("to") as Rung,
      reason: textOf(fields, "reason"),
    });
    if (receipt) toast(`${receipt.action} is now ${receipt.to}.`, ["See the receipt", to.receipt(receipt.id)]);
    else toast(`${standing.action} was already there.`);
  };
  return (
    <Ask label="Demote" look={look} danger title={`Demote ${standing.action}`} act={act}>
      <p className="muted">It applies to the very next call. The action then has to earn its way back.</p>
      <ReasonField hint="It goes on the receipt." />
      <RungField rungs={below} />
    </Ask>
  );
}

export function Grant({ standing }: Props): ReactElement | null {
  if (!useMay("administer") || !standing.next || standing.next.ready) return null;
  const act = (fields: FormData): Promise<void> =>
    api
      .signPromotion({
        ...refOf(standing),
        grant: true,
        to: fields.get("to") as Rung,
        reason: textOf(fields, "reason"),
      })
      .then(announce);
  return (
    <Ask label="Grant" title={`Grant ${standing.action} a higher rung`} act={act}>
      <Notice tone="warn">It has not earned this. The rung will be marked as granted wherever it is shown.</Notice>
      <ReasonField hint="It goes on the receipt." />
      <RungField rungs={RUNGS.slice(RUNGS.indexOf(standing.next.rung))} />
    </Ask>
  );
}
