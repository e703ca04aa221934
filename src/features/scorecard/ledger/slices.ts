import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { SealedEvent } from "../../../ledger/chain.js";
import type { LedgerEvent } from "../../../ledger/events.js";
import { EVENTS, unseal } from "../../../store/log.js";
import type { StoreAccess } from "../../../store/store.js";
import type { View } from "../../../store/transaction.js";

/** Rows of one kind in a snapshot. On SQLite the gate waits for as long as one takes. */
export const SLICE = 100;
const GIVE_WAY_MS = 2;

/** Reads the ledger in short snapshots, and gives way to the gate between them. */
export class Slices {
  readonly #store: StoreAccess;
  #revision: number | null = null;
  #busy = false;

  constructor(store: StoreAccess) {
    this.#store = store;
  }

  async read<Result>(work: (view: View) => Promise<Result>): Promise<Result> {
    // A decision takes several turns of the event loop, and would wait out a snapshot in each of them.
    await (this.#busy ? sleep(GIVE_WAY_MS) : nextTurn());
    return this.#store.inspect((view) => {
      this.#busy = view.head.revision !== (this.#revision ?? view.head.revision);
      this.#revision = view.head.revision;
      return work(view);
    });
  }

  async events(seqs: readonly number[]): Promise<Map<number, LedgerEvent>> {
    const events = new Map<number, LedgerEvent>();
    for (let at = 0; at < seqs.length; at += SLICE) {
      const found = await this.read(({ connection }) => connection.selectByKey(EVENTS, seqs.slice(at, at + SLICE)));
      for (const record of found) events.set(Number(record.seq), unseal(record as unknown as SealedEvent));
    }
    return events;
  }
}

/** The first event at or after a time, or one past the last. Time never goes backwards, so halving finds it. */
export async function seqAt(view: View, time: number): Promise<number> {
  let [low, high] = [1, view.head.seq + 1];
  if (!Number.isFinite(time)) return time < 0 ? low : high;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [event] = await view.connection.query<{ time: number }>("SELECT time FROM events WHERE seq = ?", [middle]);
    if ((event?.time ?? 0) >= time) high = middle;
    else low = middle + 1;
  }
  return low;
}
