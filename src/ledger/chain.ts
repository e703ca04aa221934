import { hash } from "node:crypto";

export const GENESIS_HASH = "0".repeat(64);

/** An event as it is stored and hashed. `facts` is JSON, hashed as the very text that is stored. */
export interface SealedEvent {
  seq: number;
  time: number;
  type: string;
  version: number;
  stream: string | null;
  facts: string;
  /** Of the salted content, or null for an event that has none. */
  digest: string | null;
  hash: string;
}

export interface StoredContent {
  salt: string;
  body: string;
}

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** The salt goes with the content, so that once both are erased the digest cannot confirm a guess. */
export function contentDigest({ salt, body }: StoredContent): string {
  return sha256(`${salt}\n${body}`);
}

export function chainHash(previous: string, event: Omit<SealedEvent, "hash">): string {
  const { seq, time, type, version, stream, digest, facts } = event;
  return sha256(`${previous}\n${seq}\n${time}\n${type}\n${version}\n${stream ?? ""}\n${digest ?? ""}\n${facts}`);
}

export type Link = Pick<SealedEvent, "seq" | "time" | "hash">;

export const GENESIS: Link = { seq: 0, time: 0, hash: GENESIS_HASH };

/** What is wrong with the event that follows `previous`, if anything. Absent content is for the caller to judge. */
export function linkFault(previous: Link, event: SealedEvent, content: StoredContent | null): string | null {
  if (event.seq !== previous.seq + 1) return `it is missing: event ${event.seq} follows event ${previous.seq}`;
  if (chainHash(previous.hash, event) !== event.hash) return "it does not match its hash: it was changed or moved";
  if (event.time < previous.time) return "it is dated before the event that it follows";
  if (content !== null && contentDigest(content) !== event.digest) return "its content does not match its digest";
  return null;
}
