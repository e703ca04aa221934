import type { IncomingMessage } from "node:http";
import * as z from "zod";
import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { SignIn } from "../../api/sign-in.js";
import type { Authenticator } from "../../core/access/authenticate.js";
import { identityInput } from "../../core/access/roles.js";
import { type SignedIn, type SignInTerms, signInWithToken, signOut } from "../../core/access/sign-in.js";
import { getIdentity } from "../../core/access/tokens.js";
import { parseInput } from "../../core/input.js";
import type { Services, Session } from "../../core/session.js";
import type { KeyedHash } from "../../ledger/keyed.js";
import { parseBody, readText } from "../input.js";
import { json } from "../replies.js";
import { type Cookie, cookie } from "./cookies.js";
import { csrfTokenFor, requireCsrfToken, requireSameOrigin } from "./csrf.js";

const BODY = { media_type: "application/json", max_bytes: 1024 };

export const signInInput = z.strictObject({ token: z.string().trim() });

export const signInReply: z.ZodType<SignIn> = z
  .strictObject({ identity: identityInput.nullable(), csrf: z.string().nullable(), oidc: z.boolean() })
  .meta({ id: "SignIn" });

export interface SessionSettings {
  /** The ledger's, so that all its servers agree. */
  keyed: KeyedHash;
  public_url: URL | undefined;
  lifetime_ms: number;
  oidc: boolean;
}

/** A browser's session: the cookie that stands for it, and the requests that begin and end it. */
export class Sessions {
  readonly #services: Services;
  readonly #authenticator: Authenticator;
  readonly #settings: SessionSettings;
  readonly #cookie: Cookie;

  constructor(services: Services, authenticator: Authenticator, settings: SessionSettings) {
    this.#services = services;
    this.#authenticator = authenticator;
    this.#settings = settings;
    this.#cookie = this.cookieNamed("session", "Strict");
  }

  /** Cookies know nothing of ports, so each ledger has names of its own. */
  cookieNamed(purpose: string, sameSite: "Strict" | "Lax"): Cookie {
    const { keyed, public_url } = this.#settings;
    return cookie(`rungs_${keyed.fingerprint("cookie", purpose).slice(0, 8)}`, sameSite, public_url);
  }

  /** Undefined for a request without the cookie. */
  async admit({ method, headers }: IncomingMessage): Promise<Session | undefined> {
    const secret = this.#cookie.read(headers);
    if (!secret) return undefined;
    const session = await this.#authenticator.sessionForCookie(secret);
    if (method !== "GET" && method !== "HEAD") {
      requireSameOrigin(headers, this.#settings.public_url);
      requireCsrfToken(headers, secret);
    }
    return session;
  }

  async describe(request: IncomingMessage): Promise<Response> {
    const identity = await this.#identity(request);
    const secret = this.#cookie.read(request.headers);
    return this.#reply(identity && secret ? { identity, secret } : null);
  }

  async begin(request: IncomingMessage): Promise<Response> {
    requireSameOrigin(request.headers, this.#settings.public_url);
    const { token } = parseInput(signInInput, parseBody(await readText(request, BODY, () => undefined)));
    const signedIn = await signInWithToken(await this.#authenticator.sessionFor(token), token, this.termsFor(request));
    return this.#reply(signedIn, this.cookieFor(request, signedIn));
  }

  /** Ending a session that is already over is not an error. */
  async end(request: IncomingMessage): Promise<Response> {
    requireSameOrigin(request.headers, this.#settings.public_url);
    const secret = this.#cookie.read(request.headers);
    if (secret && (await this.#identity(request))) await signOut(this.#services, secret);
    return this.#reply(null, this.#cookie.write(request.headers, "", 0));
  }

  termsFor({ headers }: IncomingMessage): SignInTerms {
    return { lifetime_ms: this.#settings.lifetime_ms, replaces: this.#cookie.read(headers) };
  }

  cookieFor({ headers }: IncomingMessage, { secret, lasts_ms }: SignedIn): string {
    return this.#cookie.write(headers, secret, lasts_ms);
  }

  async #identity(request: IncomingMessage): Promise<Identity | undefined> {
    try {
      const session = await this.admit(request);
      return session && (await getIdentity(session));
    } catch (error) {
      if (error instanceof RungsError && error.code === "unauthenticated") return undefined;
      throw error;
    }
  }

  #reply(current: { identity: Identity; secret: string } | null, setCookie?: string): Response {
    const { oidc } = this.#settings;
    const body: SignIn = { identity: current?.identity ?? null, csrf: current && csrfTokenFor(current.secret), oidc };
    const response = json(body);
    if (setCookie) response.headers.set("set-cookie", setCookie);
    return response;
  }
}
