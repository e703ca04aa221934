import { randomBytes } from "node:crypto";
import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { sha256 } from "../../ledger/chain.js";
import { foldedName } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import type { Services, Session } from "../session.js";
import { identityOf } from "./authenticate.js";
import {
  ACCOUNTS,
  type Account,
  accountKey,
  holderKey,
  SESSION_ENDED,
  SESSION_STARTED,
  SIGN_INS,
  type SignInRow,
} from "./sign-in-table.js";
import { TOKENS } from "./token-table.js";

const SESSIONS_PER_PERSON = 20;
/** Each sign-in adds one row and clears up to this many, so expired ones cannot pile up. */
const CLEARED_AT_ONCE = 100;

export interface SignInTerms {
  lifetime_ms: number;
  /** The secret that the browser holds already, whose session this one takes the place of. */
  replaces: string | undefined;
}

export interface SignedIn {
  /** For the cookie. Only its hash is stored. */
  secret: string;
  identity: Identity;
  lasts_ms: number;
}

/** `session` is that of `token`, so its store refuses a token that no longer holds. */
export function signInWithToken({ store }: Session, token: string, terms: SignInTerms): Promise<SignedIn> {
  return store.write(async (tx) => {
    const [row] = await tx.rows.find(TOKENS, "hash = ?", [sha256(token)]);
    if (!row || row.role === "agent") {
      throw new RungsError("forbidden", "This is an agent's token. Sign in with a person's, such as a reviewer's.");
    }
    const { id, name, role, agents, expires_at } = row;
    const lifetime_ms = Math.min(terms.lifetime_ms, (expires_at ?? Infinity) - tx.now);
    return start(tx, { name, role, agents, token: id, account: null }, { ...terms, lifetime_ms });
  });
}

/**
 * Quorums count names, so an account keeps the name that it first had, and no second account may take that name: the
 * answer is then null.
 */
export function signInWithAccount(
  { store }: Services,
  account: Account,
  { name, role, agents }: Identity,
  terms: SignInTerms,
): Promise<SignedIn | null> {
  return store.write(async (tx) => {
    const known = await tx.rows.get(ACCOUNTS, accountKey(account));
    if (!known && (await tx.rows.find(ACCOUNTS, "holder = ?", [holderKey(account, name)])).length > 0) return null;
    return start(tx, { name: known?.name ?? name, role, agents: agents ?? null, token: null, account }, terms);
  });
}

async function start(
  tx: Transaction,
  holder: Omit<SignInRow, "hash" | "expires_at">,
  { lifetime_ms, replaces }: SignInTerms,
): Promise<SignedIn> {
  const replaced = replaces === undefined ? undefined : await tx.rows.get(SIGN_INS, sha256(replaces));
  const expired = await tx.rows.find(SIGN_INS, "expires_at <= ? LIMIT ?", [tx.now, CLEARED_AT_ONCE]);
  const own = await tx.rows.find(SIGN_INS, "person = ? ORDER BY expires_at DESC", [foldedName(holder.name)]);
  const surplus = own.filter(({ hash }) => hash !== replaced?.hash).slice(SESSIONS_PER_PERSON - 1);
  const clears = [...new Set([replaced ?? [], expired, surplus].flat().map(({ hash }) => hash))];

  const secret = randomBytes(32).toString("base64url");
  await tx.record(SESSION_STARTED, { hash: sha256(secret), ...holder, expires_at: tx.now + lifetime_ms, clears });
  return { secret, identity: identityOf(holder), lasts_ms: lifetime_ms };
}

export function signOut({ store }: Services, secret: string): Promise<void> {
  return store.write(async (tx) => {
    const row = await tx.rows.get(SIGN_INS, sha256(secret));
    if (row) await tx.record(SESSION_ENDED, { hash: row.hash, by: row.name });
  });
}
