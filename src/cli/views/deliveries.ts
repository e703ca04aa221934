import type { Delivery } from "../../api/notifications.js";
import { table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function deliveriesView(deliveries: Delivery[]): Text[] {
  if (deliveries.length === 0) return ["No message is waiting, and none has failed."];
  return table(
    ["ID", "TARGET", "TYPE", "STATE", "TRIES", "NEXT TRY", "ERROR"],
    deliveries.map(({ id, target, type, state, attempts, next_attempt_at, error }) => ({
      cells: [
        id,
        target,
        type,
        state === "failed" ? toned("red", state) : state,
        String(attempts),
        next_attempt_at === null ? "" : time(next_attempt_at),
        error ?? "",
      ],
    })),
  );
}

export function queuedView({ id, target }: Delivery): Text[] {
  return wrap(
    `Queued ${id} for ${target}. A running \`rungs serve\` sends it, and \`rungs notify list\` shows it until it has arrived.`,
  );
}
