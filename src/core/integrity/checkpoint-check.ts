import type { KeyObject } from "node:crypto";
import type { Verification } from "../../api/administration.js";
import type { LedgerPosition, SignedCheckpoint } from "../../api/audit.js";
import type { Link } from "../../ledger/chain.js";
import { signatureFault } from "./signed-checkpoint.js";

/** Holds a chain that is sound in itself to the checkpoints that were made of it. */
export class CheckpointCheck {
  readonly #kept: readonly SignedCheckpoint[];
  readonly #key: KeyObject | null;
  /** Only of the events that a checkpoint names. */
  readonly #hashes: Map<number, string | null>;

  constructor(kept: readonly SignedCheckpoint[], key: KeyObject | null) {
    this.#kept = kept;
    this.#key = key;
    this.#hashes = new Map([1, ...kept.map(({ events }) => events)].map((seq) => [seq, null]));
  }

  take({ seq, hash }: Link): void {
    if (this.#hashes.has(seq)) this.#hashes.set(seq, hash);
  }

  /** `closing` is the checkpoint at the end of an export. */
  conclude(chain: Verification, closing?: LedgerPosition | SignedCheckpoint): Verification {
    if (!chain.ok) return chain;
    const checkpoints = [...this.#kept, ...(closing ? [closing] : [])].sort((a, b) => a.events - b.events);
    let vouched = 0;
    const badAfter = (events: number, problem: string): Verification => {
      return { ...chain, ok: false, events, head: null, first_bad: { event: events + 1, problem } };
    };
    for (const checkpoint of checkpoints) {
      const { ledger, events, head, time } = checkpoint;
      const unvouched = this.#signatureFault(checkpoint);
      if (unvouched !== null) return badAfter(vouched, `nothing vouches for it: ${unvouched}`);
      if (chain.events > 0 && this.#hashes.get(1) !== ledger)
        return badAfter(
          vouched,
          `the checkpoint of ${time} is of another ledger, or this one was rewritten from its start`,
        );
      if (events > chain.events)
        return badAfter(chain.events, `it is missing: the checkpoint of ${time} runs to event ${events}`);
      if (checkpoint === closing && events < chain.events)
        return badAfter(events, `it was added: the export's checkpoint ends at event ${events}`);
      if ((events === chain.events ? chain.head : this.#hashes.get(events)) !== head) {
        const where = `the chain was rewritten somewhere from here to event ${events}`;
        return badAfter(vouched, `${where}, whose hash is not the one in the checkpoint of ${time}`);
      }
      vouched = events;
    }
    return chain;
  }

  #signatureFault(checkpoint: LedgerPosition | SignedCheckpoint): string | null {
    if (this.#key === null) return null;
    return "signature" in checkpoint ? signatureFault(checkpoint, this.#key) : "the export's checkpoint is not signed";
  }
}
