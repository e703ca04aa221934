import { type ReactElement, useState } from "react";
import { ROLES, type Role } from "../../../src/api/common.js";
import type { NewToken, Token } from "../../../src/api/tokens.js";
import { api } from "../../data/http.js";
import { useMay } from "../../data/identity.js";
import { useList } from "../../data/reads.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Ask, Dialog } from "../../ui/dialog.js";
import { Field, ReasonField, textOf } from "../../ui/form.js";
import { Page } from "../../ui/page.js";
import { Empty, Listed } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { Text } from "../../ui/text.js";
import { toast } from "../../ui/toasts.js";
import { capital, date } from "../../words/figures.js";

const DAY_SECONDS = 86_400;

const ROLE_MEANING: Record<Role, string> = {
  agent: "puts calls to the gate, and nothing else",
  reviewer: "answers, judges, stops and demotes",
  evaluator: "records outcomes and board results",
  auditor: "reads and verifies",
  admin: "may do everything",
};

export function Tokens(): ReactElement {
  const list = useList("tokens", api.listTokens, { limit: 200 }, "slow");
  const admin = useMay("administer");
  return (
    <Page
      title="Tokens"
      about="Who and what may reach this server. A token's name goes into the ledger with all that it does."
      actions={admin && <Create />}
    >
      <Listed
        list={list}
        empty={
          <Empty title="No tokens">Make one for each agent, and for each person who does not use single sign-on.</Empty>
        }
      >
        {(tokens) => (
          <Table
            label="Tokens"
            rows={tokens}
            keyOf={({ id }) => id}
            columns={[
              { head: "Name", cell: ({ name }) => <Text>{name}</Text>, kind: "wide" },
              { head: "Role", cell: ({ role }) => capital(role) },
              { head: "Agents", cell: ({ agents }) => <Text>{agents?.join(", ") ?? "All"}</Text> },
              {
                head: "State",
                cell: ({ state }) => <Badge tone={state === "active" ? "good" : "plain"}>{capital(state)}</Badge>,
              },
              { head: "Made by", cell: ({ created_by }) => <Text>{created_by}</Text> },
              { head: "Expires", cell: ({ expires_at }) => (expires_at ? date(Date.parse(expires_at)) : "Never") },
              admin && {
                head: "Actions",
                cell: (token) => token.state === "active" && <Revoke token={token} />,
                kind: "bare",
              },
            ]}
          />
        )}
      </Listed>
    </Page>
  );
}

function Revoke({ token: { id, name } }: { token: Token }): ReactElement {
  return (
    <Ask
      label="Revoke"
      look="quiet"
      danger
      title={`Revoke the token of ${name}`}
      act={(fields) => api.revokeToken(id, { reason: textOf(fields, "reason") })}
    >
      <p className="muted">
        It stops working at once, and whoever signed in with it is signed out. This cannot be undone.
      </p>
      <ReasonField optional />
    </Ask>
  );
}

function Create(): ReactElement {
  const [made, setMade] = useState<NewToken | null>(null);
  const act = async (fields: FormData): Promise<void> => {
    const days = textOf(fields, "days");
    const agents = textOf(fields, "agents")
      ?.split(/\s*,\s*/)
      .filter(Boolean);
    const expires_in = days ? Number(days) * DAY_SECONDS : null;
    setMade(
      await api.createToken({
        name: textOf(fields, "name") ?? "",
        role: fields.get("role") as Role,
        agents,
        expires_in,
      }),
    );
  };
  return (
    <>
      <Ask label="New token" look="primary" title="New token" confirm="Make the token" act={act}>
        <Field label="Name" hint="The person or program that will hold it.">
          <input name="name" required maxLength={256} autoComplete="off" />
        </Field>
        <Field label="Role">
          <select name="role" defaultValue="reviewer">
            {ROLES.map((role) => (
              <option key={role} value={role}>
                {capital(role)}: {ROLE_MEANING[role]}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Agents" hint="Separated by commas, or empty for all. The agent role needs exactly one.">
          <input name="agents" autoComplete="off" />
        </Field>
        <Field label="Expires">
          <select name="days" defaultValue="90">
            {[7, 30, 90, 365].map((days) => (
              <option key={days} value={days}>
                In {days} days
              </option>
            ))}
            <option value="">Never</option>
          </select>
        </Field>
      </Ask>
      {made && <Secret token={made} onClose={() => setMade(null)} />}
    </>
  );
}

function Secret({ token: { name, token }, onClose }: { token: NewToken; onClose(): void }): ReactElement {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(token).then(
      () => toast("Copied."),
      () => toast("The browser did not let it be copied. Select it, and copy it by hand."),
    );
  return (
    <Dialog title={`The token of ${name}`} onClose={onClose}>
      <div className="form">
        <p className="muted">Copy it now. Only its hash is stored, so it cannot be shown again.</p>
        <code className="card secret">{token}</code>
        <div className="buttons">
          {isSecureContext && (
            <Button look="primary" onClick={copy}>
              Copy
            </Button>
          )}
          <Button onClick={onClose}>Done</Button>
        </div>
      </div>
    </Dialog>
  );
}
