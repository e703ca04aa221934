import type { Role } from "../../api/common.js";
import { eventType } from "../../ledger/events.js";
import { foldedName } from "../../policy/quorum.js";
import { type Fold, fold } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

/** A person at an OpenID provider, and the claim that their name was read from. */
export interface Account {
  issuer: string;
  subject: string;
  name_claim: string;
}

export interface SignInRow {
  /** The hash of the cookie's secret, which is 256 random bits. */
  hash: string;
  name: string;
  role: Role;
  agents: string[] | null;
  expires_at: number;
  /** What the person signed in with: the id of a token, or else an account. */
  token: string | null;
  account: Account | null;
}

/** `clears` names earlier sessions that have expired, or that make way for this one. */
export const SESSION_STARTED = eventType<SignInRow & { clears: string[] }>("session.started");
export const SESSION_ENDED = eventType<{ hash: string; by: string }>("session.ended");

/** Only sessions that are open, or that expired since the last sign-in. */
export const SIGN_INS = documentTable<SignInRow>("sign_ins", (row) => row.hash, {
  person: (row) => foldedName(row.name),
  expires_at: (row) => row.expires_at,
});

export function accountKey({ issuer, name_claim, subject }: Account): string {
  return JSON.stringify([issuer, name_claim, subject]);
}

export function holderKey({ issuer, name_claim }: Account, name: string): string {
  return JSON.stringify([issuer, name_claim, foldedName(name)]);
}

/** The name that each account first signed in under. */
export const ACCOUNTS = documentTable<Account & { name: string }>("accounts", accountKey, {
  holder: (row) => holderKey(row, row.name),
});

export const SIGN_IN_TABLES = createDocumentTables("sign-ins-1", {
  sign_ins: {
    columns: { person: "text", expires_at: "integer" },
    indexes: [["person", "expires_at"], ["expires_at"]],
  },
  accounts: { columns: { holder: "text" }, indexes: [["holder"]] },
});

export const SIGN_IN_FOLDS: Fold[] = [
  fold(SESSION_STARTED, (rows, { facts: { clears, ...row } }) => {
    for (const hash of clears) rows.delete(SIGN_INS, hash);
    rows.put(SIGN_INS, row);
    if (row.account) rows.put(ACCOUNTS, { ...row.account, name: row.name });
  }),
  fold(SESSION_ENDED, (rows, { facts }) => rows.delete(SIGN_INS, facts.hash)),
];
