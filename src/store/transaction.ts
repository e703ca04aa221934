import { randomUUID } from "node:crypto";
import { RungsError } from "../api/errors.js";
import { chainHash, contentDigest, type SealedEvent } from "../ledger/chain.js";
import type { EventType, LedgerEvent } from "../ledger/events.js";
import { makeId } from "../ledger/ids.js";
import type { KeyedHash } from "../ledger/keyed.js";
import type { Connection } from "./driver.js";
import { CONTENTS, EVENTS, type Head, isBlank } from "./log.js";
import type { RowReader, Rows } from "./rows.js";
import { parseStored } from "./table.js";

/** All that follows from a new event. */
export type Follow = (tx: Transaction, event: LedgerEvent) => Promise<void>;

/** The store as of one moment. */
export class View<Reader extends RowReader = RowReader> {
  readonly connection: Connection;
  readonly rows: Reader;
  readonly head: Head;
  /** The ledger's time, which never goes backwards, and what the clock said. */
  readonly now: number;
  readonly clock: number;

  constructor(connection: Connection, rows: Reader, head: Head, time: number) {
    this.connection = connection;
    this.rows = rows;
    this.head = head;
    this.now = Math.max(time, head.time);
    this.clock = time;
  }

  /** A fresh copy of an event's content, or null if it has none or it was erased. */
  async content<Content>(_type: EventType<never, Content>, seq: number | null): Promise<Content | null> {
    const stored = seq === null ? undefined : await this.rows.get(CONTENTS, seq);
    return stored && !isBlank(stored) ? parseStored<Content>(stored.body, `The content of event ${seq}`) : null;
  }

  async event(seq: number): Promise<SealedEvent> {
    const [event] = await this.connection.query<SealedEvent>("SELECT * FROM events WHERE seq = ?", [seq]);
    if (!event) throw new RungsError("store_corrupt", `Event ${seq} is missing. Run \`rungs verify\`.`);
    return event;
  }
}

/** A batch under the write lock. Each request sees all that its predecessors recorded. */
export class Transaction extends View<Rows> {
  readonly keyed: KeyedHash;
  readonly #follow: Follow;
  readonly #sealed: SealedEvent[] = [];
  /** Set by work that deletes text which must also leave the files. */
  scrub = false;

  constructor(connection: Connection, rows: Rows, head: Head, time: number, keyed: KeyedHash, follow: Follow) {
    super(connection, rows, { ...head }, time);
    this.keyed = keyed;
    this.#follow = follow;
    if (this.now > head.time) Object.assign(this.head, { time: this.now, tick: 0 });
  }

  /** Rises with everything that this batch would have to undo. */
  get changes(): number {
    return this.#sealed.length + this.rows.writes;
  }

  newId(prefix: string): string {
    return makeId(prefix, this.now, this.head.tick++, randomUUID().slice(0, 6));
  }

  /** Appends an event and folds it into the projections. Returns its place in the ledger. */
  async record<Facts, Content>(
    type: EventType<Facts, Content>,
    facts: NoInfer<Facts>,
    content?: NoInfer<Content>,
  ): Promise<number> {
    const seq = this.head.seq + 1;
    const stored = content ? { seq, salt: randomUUID(), body: JSON.stringify(content) } : null;
    const event: SealedEvent = {
      seq,
      time: this.now,
      type: type.name,
      version: type.version,
      stream: type.streamOf(facts),
      facts: JSON.stringify(facts),
      digest: stored && contentDigest(stored),
      hash: "",
    };
    event.hash = chainHash(this.head.hash, event);
    this.head.seq = seq;
    this.head.hash = event.hash;
    this.#sealed.push(event);
    if (stored) this.rows.put(CONTENTS, stored);
    await this.#follow(this, { seq, time: this.now, type: type.name, version: type.version, facts });
    return seq;
  }

  override async event(seq: number): Promise<SealedEvent> {
    return this.#sealed[seq - (this.#sealed[0]?.seq ?? Infinity)] ?? super.event(seq);
  }

  async flush(): Promise<void> {
    if (this.changes === 0) return this.rows.flush();
    const rows = this.#sealed.map((e) => [e.seq, e.time, e.type, e.version, e.stream, e.facts, e.digest, e.hash]);
    const { seq, time, hash, tick } = this.head;
    const values = [seq, time, hash, tick, ++this.head.revision];
    await Promise.all([
      this.rows.flush(),
      this.connection.insert(EVENTS, rows),
      this.connection.query("UPDATE head SET seq = ?, time = ?, hash = ?, tick = ?, revision = ?", values),
    ]);
  }
}
