import type { Role } from "./common.js";

export interface TokenInput {
  /** Who holds it. The name goes into the ledger, and two tokens with one name are one approver. */
  name: string;
  role: Role;
  /** The only agents that it may see or act on. The agent role needs exactly one. */
  agents?: string[];
  /** Seconds until it expires, or null for never. Default: 90 days. */
  expires_in?: number | null;
}

export interface Token {
  id: string;
  name: string;
  role: Role;
  agents: string[] | null;
  state: "active" | "expired" | "revoked";
  created_at: string;
  created_by: string;
  expires_at: string | null;
  revoked_at: string | null;
}

export interface NewToken extends Token {
  /** The secret. Only its hash is stored, so it cannot be shown again. */
  token: string;
}
