import { RungsError } from "../../api/errors.js";
import type { Backstage, Chore } from "../../core/route.js";
import type { NotifyTarget } from "../../policy/policy.js";
import type { View } from "../../store/transaction.js";
import { learnTargets } from "./known-targets.js";
import { type Claim, claim, dueIn, lanesOf, release } from "./lanes.js";
import { readNotice } from "./notice.js";
import type { Attempt } from "./retry.js";
import { sendToSlack } from "./slack/send.js";
import { OUTBOX, type OutboxRow } from "./tables.js";
import { isSlack, targetsOf, wants } from "./targets.js";
import { sendWebhook } from "./webhook.js";

const PRUNED_AT_ONCE = 200;

/** Drains the outbox. It takes the write lock only once a look has shown that there is work. */
export const courier: Chore = {
  name: "notify",
  every_ms: 250,
  async run(server) {
    const { store } = server;
    const { ready, prunable } = await store.inspect(async (view) => {
      const targets = await targetsOf(view);
      learnTargets(server, targets);
      const ready: string[] = [];
      for (const lane of lanesOf(targets)) if ((await dueIn(view, lane)).length > 0) ready.push(lane.key);
      return { ready, prunable: (await pastKeeping(view)).length > 0 };
    });
    for (const claimed of await Promise.all(ready.map((key) => store.write((tx) => claim(tx, key))))) {
      // Each lane goes at its own speed, so that a target that hangs holds up no other.
      if (claimed) server.later(() => drain(server, claimed));
    }
    if (!prunable) return;
    await store.write(async (tx) => {
      for (const { id } of await pastKeeping(tx)) tx.rows.delete(OUTBOX, id);
    });
  },
};

function pastKeeping(view: View): Promise<OutboxRow[]> {
  return view.rows.find(OUTBOX, "prune_at <= ? LIMIT ?", [view.now, PRUNED_AT_ONCE]);
}

async function drain(server: Backstage, first: Claim): Promise<void> {
  for (let next: Claim | null = first; next; ) {
    const claimed: Claim = next;
    const attempts = new Map<string, Attempt>();
    await Promise.all(
      claimed.jobs.map(async ({ row, target }) => attempts.set(row.id, await send(server, target, row))),
    );
    const done = await server.store.write(async (tx) => ({
      failures: await release(tx, claimed, attempts),
      next: server.stopping.aborted ? null : await claim(tx, claimed.lane.key),
    }));
    for (const { id, target, type, attempts, error, state } of done.failures) {
      const message = state === "failed" ? "a notification was given up" : "a notification will be retried";
      server.log.warn({ delivery: id, target, type, attempts, error }, message);
    }
    next = done.next;
  }
}

async function send({ store }: Backstage, target: NotifyTarget, row: OutboxRow): Promise<Attempt> {
  const { type, event, posted } = row;
  // The policy may have changed since the message was queued.
  if (!wants(target, row) || (posted && !isSlack(target))) return { result: "needless" };
  try {
    const isTest = type === "notify.test" || event === null;
    const notice = isTest ? null : await store.read((view) => readNotice(view, type, event));
    if (!isTest && (!notice || (notice.moot && !posted))) return { result: "needless" };
    return await (isSlack(target) ? sendToSlack(target, posted, notice) : sendWebhook(target.webhook, row, notice));
  } catch (error) {
    // One message that cannot be made must use up its own attempts, and not hold its lane for ever.
    const cause = error instanceof RungsError ? error.code : (error as Error).name;
    return { result: "failed", error: `The message could not be made (${cause}).` };
  }
}
