import type { Role } from "../../api/common.js";
import type { Reason } from "../../ladder/events.js";
import { eventType } from "../../ledger/events.js";
import { fold, type StoreModule } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import { ACCOUNTS, SIGN_IN_FOLDS, SIGN_IN_TABLES, SIGN_INS } from "./sign-in-table.js";

interface TokenFacts {
  id: string;
  /** Of the secret, which is 256 random bits: a slow hash would add nothing. */
  hash: string;
  name: string;
  role: Role;
  agents: string[] | null;
  expires_at: number | null;
  by: string;
}

export const TOKEN_CREATED = eventType<TokenFacts>("token.created");
export const TOKEN_REVOKED = eventType<{ id: string; by: string }, Reason>("token.revoked");

export interface TokenRow extends TokenFacts {
  created_at: number;
  revoked_at: number | null;
}

export const TOKENS = documentTable<TokenRow>("tokens", (row) => row.id, {
  hash: (row) => row.hash,
  role: (row) => row.role,
});

export const tokensModule: StoreModule = {
  migrations: [
    createDocumentTables("tokens-1", { tokens: { columns: { hash: "text", role: "text" }, indexes: [["hash"]] } }),
    SIGN_IN_TABLES,
  ],
  projections: [TOKENS, SIGN_INS, ACCOUNTS],
  folds: [
    fold(TOKEN_CREATED, (rows, { time, facts }) => rows.put(TOKENS, { ...facts, created_at: time, revoked_at: null })),
    fold(TOKEN_REVOKED, (rows, { time, facts }) =>
      rows.update(TOKENS, facts.id, (row) => ({ ...row, revoked_at: time })),
    ),
    ...SIGN_IN_FOLDS,
  ],
};

export function stateOfToken({ revoked_at, expires_at }: TokenRow, now: number): "active" | "expired" | "revoked" {
  if (revoked_at !== null) return "revoked";
  return expires_at !== null && expires_at <= now ? "expired" : "active";
}
