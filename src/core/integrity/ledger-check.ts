import type { Verification } from "../../api/administration.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { Auditor } from "../../ladder/auditor.js";
import { GENESIS, type Link, linkFault, type SealedEvent, type StoredContent } from "../../ledger/chain.js";
import { CONTENT_ERASED, isEvent } from "../../ledger/events.js";
import { SeqSet } from "../../ledger/seq-set.js";
import { unseal } from "../../store/log.js";

/** Checks a ledger one event at a time, wherever the events come from. It stops taking them at the first fault. */
export class LedgerCheck {
  readonly auditor = new Auditor();
  last: Link = GENESIS;
  fault: Verification["first_bad"] = null;
  /** Events without their content, until an erasure accounts for it. */
  readonly #bare = new SeqSet();
  #receipts = 0;
  #erased = 0;

  take(event: SealedEvent, content: StoredContent | null): void {
    if (this.fault) return;
    const problem = linkFault(this.last, event, content) ?? this.#audit(event);
    if (problem !== null) {
      this.fail(this.last.seq + 1, problem);
      return;
    }
    if (event.digest !== null && content === null) this.#bare.add(event.seq);
    this.last = event;
  }

  fail(event: number, problem: string): void {
    this.fault ??= { event, problem };
  }

  conclude(): Verification {
    const bare = this.#bare.least();
    if (bare !== undefined) this.fail(bare, "its content is gone, and no erasure is on record");
    const { fault } = this;
    const events = Math.min(this.last.seq, fault ? fault.event - 1 : Infinity);
    return {
      ok: !fault,
      events,
      receipts: this.#receipts,
      erased: this.#erased,
      head: fault ? null : this.last.hash,
      first_bad: fault,
    };
  }

  #audit(sealed: SealedEvent): string | null {
    try {
      const event = unseal(sealed);
      if (isEvent(CONTENT_ERASED, event))
        for (const seq of event.facts.events) this.#erased += Number(this.#bare.delete(seq));
      const check = this.auditor.observe(event);
      if (check?.problems.length) return `its receipt does not recompute: ${check.problems.join("; ")}`;
      if (check) this.#receipts++;
      return null;
    } catch (error) {
      if (error instanceof RungsError && error.code === "store_too_new") throw error;
      // Someone who can rewrite the whole chain can also write facts of any shape.
      return `its facts cannot be read: ${messageOf(error)}`;
    }
  }
}
