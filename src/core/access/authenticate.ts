import { RungsError } from "../../api/errors.js";
import { sha256 } from "../../ledger/chain.js";
import type { StoreAccess } from "../../store/store.js";
import type { View } from "../../store/transaction.js";
import type { Services, Session } from "../session.js";
import { stateOfToken, TOKENS } from "./token-table.js";

const KNOWN_LIMIT = 10_000;
const MAX_LOOKUPS = 256;

/**
 * Turns secrets into sessions. Whose a token is never changes, so that is remembered. Whether it still holds is not:
 * the session's store asks again inside every transaction, so a revocation on any server binds the next request.
 */
export class Authenticator {
  readonly #services: Services;
  readonly #known = new Map<string, Session>();
  readonly #lookups = new Map<string, Promise<Session>>();

  constructor(services: Services) {
    this.#services = services;
  }

  async sessionFor(secret: string): Promise<Session> {
    if (!/^rungs_[0-9a-f]{64}$/.test(secret)) throw unknownToken();
    const hash = sha256(secret);
    return this.#known.get(hash) ?? this.#lookups.get(hash) ?? this.#lookUp(hash);
  }

  #lookUp(hash: string): Promise<Session> {
    if (this.#lookups.size >= MAX_LOOKUPS)
      throw new RungsError("overloaded", "Too many new tokens at once. Try again.");
    const lookup = this.#services.store
      .inspect(async (view) => {
        const [row] = await view.rows.find(TOKENS, "hash = ?", [hash]);
        if (!row) throw unknownToken();
        const admit = async (current: View): Promise<void> => {
          const token = await current.rows.get(TOKENS, row.id);
          const state = token ? stateOfToken(token, current.now) : "revoked";
          if (state === "active") return;
          this.#known.delete(hash);
          throw new RungsError("unauthenticated", `This token ${state === "expired" ? "has expired" : "was revoked"}.`);
        };
        await admit(view);
        const { name, role, agents } = row;
        const identity = agents ? { name, role, agents } : { name, role };
        const session = { ...this.#services, identity, store: admitting(this.#services.store, row.id, admit) };
        if (this.#known.size >= KNOWN_LIMIT) this.#known.clear();
        this.#known.set(hash, session);
        return session;
      })
      .finally(() => this.#lookups.delete(hash));
    this.#lookups.set(hash, lookup);
    return lookup;
  }
}

function unknownToken(): RungsError {
  return new RungsError("unauthenticated", "This ledger has no such token.");
}

function admitting(store: StoreAccess, id: string, admit: (view: View) => Promise<void>): StoreAccess {
  const admitted =
    <Given extends View, Result>(work: (view: Given) => Promise<Result>) =>
    async (view: Given): Promise<Result> => {
      await admit(view);
      return work(view);
    };
  return {
    write: (work, prefetch) =>
      store.write(admitted(work), async (tx, want) => {
        want(TOKENS, id);
        return prefetch?.(tx, want);
      }),
    read: (work) => store.read(admitted(work)),
    inspect: (work) => store.inspect(admitted(work)),
    rebuild: (options) => store.inspect(admit).then(() => store.rebuild(options)),
  };
}
