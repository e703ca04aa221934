import { setImmediate as nextTurn } from "node:timers/promises";
import type { Recomputation } from "../../api/standings.js";
import { Auditor } from "../../ladder/auditor.js";
import { boardStream } from "../../ladder/evals/events.js";
import { actionStream, POLICY_STREAM, type RungChanged } from "../../ladder/events.js";
import { chainHash, GENESIS_HASH, type SealedEvent } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import { unseal } from "../../store/log.js";
import type { StoreAccess } from "../../store/store.js";
import { authorize } from "../access/roles.js";
import type { Session } from "../session.js";
import { requireReceipt } from "../standings/receipts.js";
import type { ReceiptRow } from "../standings/tables.js";

const PAGE_SIZE = 1000;
const RECORDS_PAGE_SIZE = 50;

type Linked = SealedEvent & { previous: string | null };

/** Follows one action's events from its first to the receipt. It reads no projection but the receipt being checked. */
export async function recomputeReceipt({ store, identity }: Session, id: string): Promise<Recomputation> {
  authorize(identity, "read evidence");
  const receipt = await store.inspect((view) => requireReceipt(view, identity, id));
  const auditor = new Auditor();
  const policies = streamUpTo(store, POLICY_STREAM, receipt.seq, 1);
  let policy = await policies.next();
  const records = streamUpTo(store, boardStream(receipt), receipt.seq, RECORDS_PAGE_SIZE);
  let record = await records.next();
  let events = 0;
  const broken = (problem: string): Recomputation => ({ ok: false, events, evidence: null, problems: [problem] });

  for await (const own of streamUpTo(store, actionStream(receipt), receipt.seq, PAGE_SIZE)) {
    const due = [own];
    for (; !policy.done && policy.value.seq < own.seq; policy = await policies.next())
      due.splice(0, due.length - 1, policy.value);
    for (; !record.done && record.value.seq < own.seq; record = await records.next()) due.splice(-1, 0, record.value);
    for (const event of due) {
      if (chainHash(event.previous ?? GENESIS_HASH, event) !== event.hash)
        return broken(`event ${event.seq} does not match its hash`);
      events++;
      const check = auditor.observe(unseal(event));
      if (!check || event.seq !== receipt.seq) continue;
      const problems = [
        ...check.problems,
        ...(matchesEvent(receipt, event) ? [] : ["the stored receipt differs from its event"]),
      ];
      return { ok: problems.length === 0, events, evidence: check.evidence, problems };
    }
  }
  return broken(`event ${receipt.seq} is missing, or is not this rung change`);
}

function matchesEvent(row: ReceiptRow, event: SealedEvent): boolean {
  const { terms: _, ...facts } = unseal<RungChanged>(event).facts;
  return canonical({ ...row, ...facts }) === canonical(row);
}

async function* streamUpTo(
  store: StoreAccess,
  stream: string | null,
  last: number,
  pageSize: number,
): AsyncGenerator<Linked, void> {
  const sql = `SELECT e.*, (SELECT hash FROM events WHERE seq = e.seq - 1) AS previous FROM events e
               WHERE stream = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?`;
  for (let after = 0; after < last; await nextTurn()) {
    const page = await store.inspect((view) => view.connection.query<Linked>(sql, [stream, after, last, pageSize]));
    yield* page;
    after = page.at(-1)?.seq ?? last;
  }
}
