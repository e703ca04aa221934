import { randomBytes } from "node:crypto";
import * as z from "zod";
import type { Identity, Page, PageQuery } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { NewToken, Token, TokenInput } from "../../api/tokens.js";
import { sha256 } from "../../ledger/chain.js";
import { findPage } from "../../store/paging.js";
import type { Transaction } from "../../store/transaction.js";
import { isoTime, name, paging, parseInput, reasonInput, withReason } from "../input.js";
import type { Services, Session } from "../session.js";
import { authorize, identityInput } from "./roles.js";
import { stateOfToken, TOKEN_CREATED, TOKEN_REVOKED, TOKENS, type TokenRow } from "./token-table.js";

const DAY_SECONDS = 86_400;

export const tokenInput = identityInput.safeExtend({
  expires_in: z
    .number()
    .min(1)
    .max(3650 * DAY_SECONDS)
    .nullable()
    .default(90 * DAY_SECONDS),
});
export const tokenQuery = z.strictObject(paging);

/** Only an admin of every agent makes tokens, so that nobody can make one wider than their own. */
export async function createToken({ store, identity }: Session, input: TokenInput): Promise<NewToken> {
  authorize(identity, "administer", null);
  const wanted = parseInput(tokenInput, input);
  return store.write((tx) => issue(tx, wanted, identity.name));
}

/** A way in for the admin of a ledger that has never had one. It is short-lived, because it is printed. */
export function createFirstToken({ store }: Services): Promise<NewToken | null> {
  return store.write(async (tx) => {
    const [admin] = await tx.rows.find(TOKENS, "role = 'admin' LIMIT 1");
    return admin ? null : issue(tx, { name: "admin", role: "admin", expires_in: DAY_SECONDS }, "first start");
  });
}

async function issue(tx: Transaction, wanted: z.output<typeof tokenInput>, by: string): Promise<NewToken> {
  const { name, role, agents = null, expires_in } = wanted;
  const id = tx.newId("tok");
  const token = `rungs_${randomBytes(32).toString("hex")}`;
  const expires_at = expires_in === null ? null : tx.now + Math.round(expires_in * 1000);
  await tx.record(TOKEN_CREATED, { id, hash: sha256(token), name, role, agents, expires_at, by });
  return { ...tokenView(await tx.rows.require(TOKENS, id), tx.now), token };
}

export async function listTokens({ store, identity }: Session, input: PageQuery = {}): Promise<Page<Token>> {
  authorize(identity, "verify the ledger", null);
  const page = parseInput(tokenQuery, input);
  return store.read(async (view) => {
    const { items, next } = await findPage(view.rows, TOKENS, [], page);
    return { items: items.map((row) => tokenView(row, view.now)), next };
  });
}

export async function revokeToken(
  { store, identity }: Session,
  id: string,
  input: { reason?: string } = {},
): Promise<Token> {
  authorize(identity, "administer", null);
  const { reason } = parseInput(reasonInput, input);
  const key = parseInput(name, id, "id");
  return store.write(async (tx) => {
    const row = await tx.rows.get(TOKENS, key);
    // The id is not quoted, in case it is the secret itself.
    if (!row)
      throw new RungsError("not_found", "No token has this id. Ids begin with tok_, and are in the list of tokens.");
    if (row.revoked_at === null) await tx.record(TOKEN_REVOKED, { id, by: identity.name }, withReason(reason));
    return tokenView(await tx.rows.require(TOKENS, key), tx.now);
  });
}

export function getIdentity({ store, identity }: Session): Promise<Identity> {
  return store.inspect(async () => structuredClone(identity));
}

function tokenView(row: TokenRow, now: number): Token {
  return {
    id: row.id,
    name: row.name,
    role: row.role,
    agents: row.agents && [...row.agents],
    state: stateOfToken(row, now),
    created_at: isoTime(row.created_at),
    created_by: row.by,
    expires_at: isoTime(row.expires_at),
    revoked_at: isoTime(row.revoked_at),
  };
}
