import type { Delivery } from "../../api/notifications.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

/** Where a Slack message is. */
export interface Posted {
  channel: string;
  ts: string;
}

/** Ids only. The message is made when it is sent, so that erasure has nothing to find here. */
export interface OutboxRow extends Pick<Delivery, "id" | "target" | "type" | "agent" | "event" | "attempts" | "error"> {
  /** Its turn among the messages of its target. */
  serial: number;
  queued_at: number;
  /** The decision or standing that waits for a person, whose changes change the message. */
  about: string | null;
  /** `shown` is in Slack and up to date, and turns `pending` again when it needs an update. */
  state: "pending" | "failed" | "shown";
  /** When a pending row may be tried, and when any other is pruned. */
  until: number;
  /** The claim under which a server is sending it. */
  lease: string | null;
  /** What it is about has changed since that claim. */
  outdated: boolean;
  posted: Posted | null;
  /** How many unsent messages it stands for, once the outbox has overflowed. */
  dropped?: number;
}

export const OUTBOX = documentTable<OutboxRow>("outbox", (row) => row.id, {
  target: (row) => row.target,
  serial: (row) => row.serial,
  agent: (row) => row.agent,
  state: (row) => row.state,
  about: (row) => (row.state === "failed" ? null : row.about),
  pending_for: (row) => (row.state === "pending" ? row.target : null),
  send_at: (row) => (row.state === "pending" ? row.until : null),
  prune_at: (row) => (row.state === "pending" ? null : row.until),
});

/** How many messages have ever been queued for a target. */
export const COUNTS = documentTable<{ target: string; queued: number }>("outbox_counts", (row) => row.target);

/** One webhook or channel. Only one server sends to it at a time, so that its pace holds across all of them. */
export const LANES = documentTable<{ key: string; lease: string | null; free_at: number }>(
  "outbox_lanes",
  (row) => row.key,
);

export const NOTIFY_MIGRATIONS = [
  createDocumentTables("notify-1", {
    outbox: {
      columns: {
        target: "text",
        serial: "integer",
        agent: "text",
        state: "text",
        about: "text",
        pending_for: "text",
        send_at: "integer",
        prune_at: "integer",
      },
      indexes: [["target", "serial"], ["about"], ["pending_for", "send_at", "key"], ["prune_at"]],
    },
    outbox_counts: {},
    outbox_lanes: {},
  }),
];
