import * as z from "zod";
import type { Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Delivery, DeliveryQuery } from "../../api/notifications.js";
import { authorize, visibleTo } from "../../core/access/roles.js";
import { isoTime, name, paging, parseInput } from "../../core/input.js";
import type { Session } from "../../core/session.js";
import { type Filter, findPage } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { enqueue } from "./queue.js";
import { OUTBOX, type OutboxRow } from "./tables.js";
import { targetsOf } from "./targets.js";

export const deliveryState = z.enum(["pending", "failed"]);
export const deliveryQuery = z.strictObject({ target: name.optional(), state: deliveryState.optional(), ...paging });
export const testInput = z.strictObject({ target: name });

export async function listDeliveries({ store, identity }: Session, input: DeliveryQuery = {}): Promise<Page<Delivery>> {
  authorize(identity, "read evidence");
  const { target, state, ...page } = parseInput(deliveryQuery, input);
  const filters: Filter[] = [["state <> 'shown'"], ["state = ?", state], ["target = ?", target], visibleTo(identity)];
  const { items, next } = await store.read(async (view) => {
    const found = await findPage(view.rows, OUTBOX, filters, page);
    // A target that has left the policy may still have messages that failed.
    if (target !== undefined && found.items.length === 0 && page.after === undefined) await requireTarget(view, target);
    return found;
  });
  return { items: items.map(deliveryView), next };
}

export async function testDelivery({ store, identity }: Session, input: { target: string }): Promise<Delivery> {
  authorize(identity, "administer", null);
  const { target } = parseInput(testInput, input);
  return store.write(async (tx) => {
    await requireTarget(tx, target);
    return deliveryView(await enqueue(tx, target, { type: "notify.test", agent: null, event: null, about: null }));
  });
}

async function requireTarget(view: View, target: string): Promise<void> {
  const names = (await targetsOf(view)).map((each) => each.name);
  if (names.includes(target)) return;
  const hint = names.length > 0 ? `It has ${names.join(", ")}.` : "Add one under `notify`, and apply it.";
  throw new RungsError("not_found", `The policy has no notify target ${target}. ${hint}`);
}

function deliveryView({
  id,
  target,
  type,
  agent,
  event,
  state,
  queued_at,
  attempts,
  until,
  error,
}: OutboxRow): Delivery {
  const failed = state === "failed";
  return {
    id,
    target,
    type,
    agent,
    event,
    state: failed ? "failed" : "pending",
    queued_at: isoTime(queued_at),
    attempts,
    next_attempt_at: failed ? null : isoTime(until),
    error,
  };
}
