import type { ProgressOptions } from "./administration.js";

/** Where a ledger stood at one moment. */
export interface LedgerPosition {
  /** The ledger's identity: the hash of its first event. */
  ledger: string;
  events: number;
  /** The hash of the last of those events. */
  head: string;
  time: string;
}

export interface SignedCheckpoint extends LedgerPosition {
  /** SHA-256 of the public key in DER. It says which key to check with, and proves nothing. */
  key: string;
  /** Ed25519, in base64. */
  signature: string;
}

export interface VerifyOptions extends ProgressOptions {
  /** The ledger must still hold all that these cover. */
  signed_checkpoints?: SignedCheckpoint[];
  /** The PEM text of the key that signed them. */
  public_key?: string;
}

/** An event exactly as it is hashed. `facts` and `body` are JSON text. */
export interface ExportedEvent {
  seq: number;
  /** Milliseconds since 1970. */
  time: number;
  type: string;
  version: number;
  stream: string | null;
  facts: string;
  digest: string | null;
  hash: string;
  /** Null if it has none, if it was erased, or if content was not asked for. */
  content: { salt: string; body: string } | null;
}

export interface ExportQuery {
  /** An event's `seq`, or the `next` of a page. */
  after?: number | string;
  /** Default true. */
  content?: boolean;
}

export interface ExportPage {
  items: ExportedEvent[];
  next: string | null;
  /** Where the ledger stood when this page was read. */
  position: LedgerPosition;
}

/** A run, every call about a subject, or one call. */
export type ErasureInput = { agent: string; run: string } | { subject: string; agent?: string } | { decision: string };

export interface Erasure {
  /** Events that lost their content just now. */
  erased: number;
  /** Calls that were left as they are, because they are not finished. */
  open: number;
  /** The ids of the first 100 of them. */
  open_decisions: string[];
}
