import { createPrivateKey, type KeyObject, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { LedgerPosition, SignedCheckpoint } from "../../api/audit.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { parseKey, signPosition } from "../../core/integrity/signed-checkpoint.js";
import { type Link, linkFault } from "../../ledger/chain.js";
import { eventsAfter } from "../../store/log.js";
import type { StoreAccess } from "../../store/store.js";
import { readCheckpoint, readSmallFile, withNewFile } from "./files.js";
import { positionOf } from "./position.js";

const PAGE_EVENTS = 1000;

/**
 * Signs one ledger's head, and only ever a head that extends the last one. That one is remembered here and in a file,
 * never in the database: whoever could wind the ledger back could wind that back too.
 */
export class Signer {
  readonly #keyFile: string;
  readonly #stateFile: string;
  #turn: Promise<unknown> = Promise.resolve();
  /** The latest that this process has signed. */
  last: SignedCheckpoint | null = null;
  onSigned: ((checkpoint: SignedCheckpoint) => void) | null = null;

  constructor(keyFile: string, stateFile: string) {
    this.#keyFile = keyFile;
    this.#stateFile = stateFile;
  }

  sign(store: StoreAccess): Promise<SignedCheckpoint> {
    const signed = this.#turn.then(() => this.#sign(store));
    this.#turn = signed.catch(() => undefined);
    return signed;
  }

  async key(): Promise<KeyObject> {
    const pem = await readSmallFile(this.#keyFile);
    return parseKey(() => createPrivateKey(pem), `${this.#keyFile} is not an unencrypted Ed25519 private key.`);
  }

  async #sign(store: StoreAccess): Promise<SignedCheckpoint> {
    const key = await this.key();
    // Read before the head, so that what another process signs meanwhile cannot seem to lie beyond it.
    const stored = await this.#stored();
    const position = await store.inspect(positionOf);
    for (const last of this.last?.head === stored?.head ? [stored] : [this.last, stored]) {
      const fault = last && (await extensionFault(store, last, position));
      if (!fault) continue;
      const what = `Not signed: the ledger does not extend the checkpoint of ${last.time}, since ${fault}.`;
      const advice = `If it was restored or replaced on purpose, move ${this.#stateFile} away and restart.`;
      throw new RungsError("conflict", `${what} ${advice}`);
    }
    const checkpoint = signPosition(position, key);
    await this.#remember(checkpoint);
    this.last = checkpoint;
    this.onSigned?.(checkpoint);
    return checkpoint;
  }

  async #stored(): Promise<SignedCheckpoint | null> {
    return existsSync(this.#stateFile) ? readCheckpoint(this.#stateFile) : null;
  }

  async #remember(checkpoint: SignedCheckpoint): Promise<void> {
    if (((await this.#stored())?.events ?? 0) > checkpoint.events) return;
    const partial = `${this.#stateFile}.${randomUUID()}`;
    try {
      await withNewFile(partial, 0o600, (file) => file.writeFile(`${JSON.stringify(checkpoint)}\n`));
      await rename(partial, this.#stateFile);
    } catch (cause) {
      const advice = "Set RUNGS_SIGNING_STATE to a file in a folder that can be written.";
      const message = `Not signed: the checkpoint could not be remembered. ${messageOf(cause)} ${advice}`;
      throw new RungsError("invalid_input", message, { cause });
    }
  }
}

/** Follows the hashes from the one to the other. A stored hash alone could have been left in place by a forger. */
async function extensionFault(store: StoreAccess, from: LedgerPosition, to: LedgerPosition): Promise<string | null> {
  if (to.ledger !== from.ledger) return "its first event is another";
  if (to.events < from.events) return `it has ${to.events} events and had ${from.events}`;
  let last: Link = { seq: from.events, hash: from.head, time: 0 };
  while (last.seq < to.events) {
    const { seq } = last;
    const page = await store.inspect((view) =>
      eventsAfter(view.connection, seq, Math.min(PAGE_EVENTS, to.events - seq)),
    );
    if (page.length === 0) return `event ${seq + 1} is missing`;
    for (const event of page) {
      if (linkFault(last, event, null) !== null) return `event ${last.seq + 1} does not follow from it`;
      last = event;
    }
    await nextTurn();
  }
  return last.hash === to.head ? null : `event ${to.events} has another hash`;
}
