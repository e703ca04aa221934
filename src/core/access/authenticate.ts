import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { sha256 } from "../../ledger/chain.js";
import type { StoreAccess } from "../../store/store.js";
import type { View } from "../../store/transaction.js";
import type { Services, Session } from "../session.js";
import { SIGN_INS } from "./sign-in-table.js";
import { stateOfToken, TOKENS, type TokenRow } from "./token-table.js";

const KNOWN_LIMIT = 10_000;
const MAX_LOOKUPS = 256;

type Holder = Pick<TokenRow, "name" | "role" | "agents">;

/** What a secret stands for. */
interface Credential {
  holder: Holder;
  /** The id of the token that must still hold. */
  token: string | null;
  /** The key of the browser's session that must still be open. */
  signIn: string | null;
}

type Find = (view: View, hash: string) => Promise<Credential>;

/**
 * Turns secrets into sessions. Whose a secret is never changes, so that is remembered. Whether it still holds is not:
 * the session's store asks again inside every transaction, so a revocation on any server binds the next request.
 */
export class Authenticator {
  readonly #services: Services;
  readonly #known = new Map<string, Session>();
  readonly #lookups = new Map<string, Promise<Session>>();

  constructor(services: Services) {
    this.#services = services;
  }

  async sessionFor(token: string): Promise<Session> {
    if (!/^rungs_[0-9a-f]{64}$/.test(token)) throw unknownToken();
    return this.#session(sha256(token), findToken);
  }

  /** The two kinds of secret have different shapes, so neither can be presented as the other. */
  async sessionForCookie(secret: string): Promise<Session> {
    if (!/^[\w-]{43}$/.test(secret)) throw signedOut();
    return this.#session(sha256(secret), findSignIn);
  }

  #session(hash: string, find: Find): Session | Promise<Session> {
    return this.#known.get(hash) ?? this.#lookups.get(hash) ?? this.#lookUp(hash, find);
  }

  #lookUp(hash: string, find: Find): Promise<Session> {
    if (this.#lookups.size >= MAX_LOOKUPS)
      throw new RungsError("overloaded", "Too many new tokens at once. Try again.");
    const lookup = this.#services.store
      .inspect(async (view) => {
        const credential = await find(view, hash);
        const store = admitting(this.#services.store, credential, () => this.#known.delete(hash));
        await admit(view, credential, () => undefined);
        const session = { ...this.#services, identity: identityOf(credential.holder), store };
        if (this.#known.size >= KNOWN_LIMIT) this.#known.clear();
        this.#known.set(hash, session);
        return session;
      })
      .finally(() => this.#lookups.delete(hash));
    this.#lookups.set(hash, lookup);
    return lookup;
  }
}

export function identityOf({ name, role, agents }: Holder): Identity {
  return agents ? { name, role, agents } : { name, role };
}

async function findToken(view: View, hash: string): Promise<Credential> {
  const [row] = await view.rows.find(TOKENS, "hash = ?", [hash]);
  if (!row) throw unknownToken();
  return { holder: row, token: row.id, signIn: null };
}

async function findSignIn(view: View, hash: string): Promise<Credential> {
  const row = await view.rows.get(SIGN_INS, hash);
  if (!row) throw signedOut();
  return { holder: row, token: row.token, signIn: hash };
}

function unknownToken(): RungsError {
  return new RungsError("unauthenticated", "This ledger has no such token.");
}

function signedOut(): RungsError {
  return new RungsError("unauthenticated", "This session has ended. Sign in again.");
}

async function admit(view: View, { token, signIn }: Credential, forget: () => void): Promise<void> {
  if (token !== null) {
    const row = await view.rows.get(TOKENS, token);
    const state = row ? stateOfToken(row, view.now) : "revoked";
    if (state !== "active") {
      forget();
      throw new RungsError("unauthenticated", `This token ${state === "expired" ? "has expired" : "was revoked"}.`);
    }
  }
  if (signIn !== null && ((await view.rows.get(SIGN_INS, signIn))?.expires_at ?? 0) <= view.now) {
    forget();
    throw signedOut();
  }
}

function admitting(store: StoreAccess, credential: Credential, forget: () => void): StoreAccess {
  const { token, signIn } = credential;
  const admitted =
    <Given extends View, Result>(work: (view: Given) => Promise<Result>) =>
    async (view: Given): Promise<Result> => {
      await admit(view, credential, forget);
      return work(view);
    };
  return {
    write: (work, prefetch) =>
      store.write(admitted(work), async (tx, want) => {
        if (token !== null) want(TOKENS, token);
        if (signIn !== null) want(SIGN_INS, signIn);
        return prefetch?.(tx, want);
      }),
    read: (work) => store.read(admitted(work)),
    inspect: (work) => store.inspect(admitted(work)),
    rebuild: (options) => store.inspect(admitted(async () => undefined)).then(() => store.rebuild(options)),
  };
}
