import type { Verification } from "../../api/administration.js";
import { isoTime, name, parseInput } from "../../core/input.js";
import { verify } from "../../core/integrity/verify.js";
import { copyLedger } from "../../store/copy.js";
import type { StoreModule } from "../../store/module.js";
import { withNewLedger } from "../../store/new-ledger.js";
import { type Doubts, stopAfterRestore } from "./restore.js";
import { withSource } from "./source.js";

export interface TransferOptions {
  purpose: "backup" | "restore" | "copy";
  from: string;
  to: string;
  by: string;
  modules: readonly StoreModule[];
  clock?: () => number;
  /** Copying is the first half, and verifying the second. */
  onProgress?: (done: number, total: number) => void;
}

/** Of the snapshot. When `ok` is false, nothing was written. */
export interface Transfer extends Verification {
  /** When the snapshot was last written to. */
  time: string;
  /** Events that the source gained meanwhile, and that the target lacks. */
  missed: number;
  /** Set when the target starts stopped. */
  stopped: Doubts | null;
}

/** Undoes a copy that does not verify. */
class Unsound {
  constructor(readonly transfer: Transfer) {}
}

/** Backup, restore and copy are one thing: a snapshot, verified where it lands before it is committed there. */
export async function transfer({ purpose, from, to, modules, clock, ...options }: TransferOptions): Promise<Transfer> {
  const by = parseInput(name, options.by, "by");
  const half = (first: number) => ({
    onProgress: (done: number, total: number): void => options.onProgress?.(first * total + done, 2 * total),
  });
  try {
    return await withSource({ purpose, from, modules }, (source) =>
      withNewLedger(to, { clock }, (target) =>
        copyLedger(
          source,
          target,
          modules,
          async ({ store, head, sourceGrowth }) => {
            const verification = await verify({ store, identity: { name: by, role: "admin" } }, half(1));
            const result = { ...verification, time: isoTime(head.time), missed: await sourceGrowth(), stopped: null };
            if (!result.ok) throw new Unsound(result);
            // A copy that the source has left behind is as dangerous to go on from as a backup.
            const stale = purpose === "restore" || (purpose === "copy" && result.missed !== 0);
            return stale ? { ...result, stopped: await stopAfterRestore(store, head, by) } : result;
          },
          half(0),
        ),
      ),
    );
  } catch (error) {
    if (error instanceof Unsound) return error.transfer;
    throw error;
  }
}
