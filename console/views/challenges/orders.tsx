import type { ReactElement } from "react";
import type { Challenge } from "../../../src/api/challenges.js";
import { api } from "../../data/http.js";
import { maySign, useIdentity, useMay } from "../../data/identity.js";
import { to } from "../../data/places.js";
import { useStandings } from "../../data/reads.js";
import { Ask } from "../../ui/dialog.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { toast } from "../../ui/toasts.js";
import { Facts } from "../../ui/values.js";
import { points, tally } from "../../words/challenges.js";

function announce({ challenger, receipt }: Challenge): void {
  if (receipt) toast(`Version ${challenger} has taken over.`, ["See the receipt", to.receipt(receipt)]);
  else toast("Signed. It waits for more signatures.");
}

export function SignTakeOver({ of: challenge }: { of: Challenge }): ReactElement | null {
  const { id, agent, action, challenger, incumbent, pairs, margin, signed_by, summary } = challenge;
  const identity = useIdentity();
  const standing = useStandings(agent, action).data?.find(({ version }) => version === challenger);
  if (!standing || !maySign(identity, standing) || signed_by.includes(identity.name)) return null;
  const needed = standing.signers?.count ?? 1;
  return (
    <Ask
      label="Sign take-over"
      look="primary"
      title={`Let version ${challenger} take over ${action}`}
      confirm="Sign"
      act={(fields) => api.signChallenge(id, { reason: textOf(fields, "reason") }).then(announce)}
    >
      <Facts
        of={{
          // The rung may be below the frozen one, if the incumbent has come down since. Only the summary names it.
          Status: summary,
          Evidence: `${tally(pairs)}: enough to show that it is within ${points(margin)} of version ${incumbent}.`,
          Signatures: needed > 1 && `${needed} are needed. So far: ${signed_by.join(", ") || "none"}.`,
        }}
      />
      <ReasonField optional hint="It goes on the receipt." />
    </Ask>
  );
}

export function Withdraw({ of: { id, challenger } }: { of: Challenge }): ReactElement | null {
  if (!useMay("stop or demote")) return null;
  return (
    <Ask
      label="Withdraw"
      danger
      title={`Withdraw the challenge of version ${challenger}`}
      act={(fields) => api.withdrawChallenge(id, { reason: textOf(fields, "reason") })}
    >
      <p className="muted">It cannot be reopened. Another challenge starts from no pairs, with a stricter test.</p>
      <ReasonField optional />
    </Ask>
  );
}
