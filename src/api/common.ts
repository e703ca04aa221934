export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** Lowest first. */
export const RUNGS = ["shadow", "advisory", "assisted", "autonomous"] as const;
export type Rung = (typeof RUNGS)[number];

/** `granted` marks a rung that came from `start`, an override or an earlier version, not from evidence. */
export type Basis = "earned" | "granted";
export type Effect = "read" | "reversible" | "irreversible";
export type Mode = "enforce" | "observe";

export const ROLES = ["agent", "reviewer", "evaluator", "auditor", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** Who is acting. The name goes into the ledger. */
export interface Identity {
  name: string;
  role: Role;
  /** The only agents that this identity may see or act on. Absent means all. */
  agents?: string[];
}

/** How many different people must agree. Without `names`, anyone whose role allows it counts. */
export interface Quorum {
  count: number;
  names: string[] | null;
}

export interface Page<Item> {
  items: Item[];
  /** Pass as `after` for the next page. A page may be short, or empty, and still have a `next`. */
  next: string | null;
}

export interface PageQuery {
  after?: string;
  /** Default 100, at most 1,000. */
  limit?: number;
}

/** The longest that a caller may wait for a person's answer. */
export const MAX_WAIT_SECONDS = 300;
