import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { SignInError } from "../../api/sign-in.js";
import { type GroupRule, rightsOf } from "../../core/access/groups.js";
import { type SignedIn, signInWithAccount } from "../../core/access/sign-in.js";
import type { Account } from "../../core/access/sign-in-table.js";
import type { Backstage } from "../../core/route.js";
import type { Cookie } from "./cookies.js";
import type { Sessions } from "./sessions.js";

const FLOW_MS = 10 * 60_000;
/** It travels in a cookie. */
const MAX_NEXT_LENGTH = 1500;

export interface OidcSettings {
  issuer: URL;
  client_id: string;
  /** Absent for a public client. */
  client_secret?: string;
  scopes: string;
  name_claim: string;
  groups_claim: string;
  roles: GroupRule[];
}

/** One trip to the provider. The browser keeps it, so that any server can finish it and none stores anything. */
export interface Flow {
  state: string;
  nonce: string;
  verifier: string;
  next: string;
}

/** Null stands for a claim that is missing or cannot be trusted. */
export interface Person {
  account: Account;
  name: string | null;
  groups: string[] | null;
}

/** Each method throws only `SignInFailure`. */
export interface Provider {
  readonly settings: OidcSettings;
  authorizationUrl(flow: Flow, callback: URL): Promise<URL>;
  redeem(flow: Flow, reached: URL): Promise<Person>;
}

/** The browser is told the code, and the log the message. */
export class SignInFailure extends Error {
  constructor(
    readonly code: SignInError,
    message: string,
    readonly subject?: string,
  ) {
    super(message);
  }
}

/** OpenID Connect's authorization code flow, from the console and back to it. */
export class Oidc {
  readonly #backstage: Backstage;
  readonly #sessions: Sessions;
  readonly #provider: Provider;
  readonly #console: URL;
  readonly #callback: URL;
  readonly #cookie: Cookie;

  constructor(backstage: Backstage, sessions: Sessions, provider: Provider, console: URL) {
    this.#backstage = backstage;
    this.#sessions = sessions;
    this.#provider = provider;
    this.#console = console;
    this.#callback = new URL("v1/session/oidc/callback", console);
    // A Strict cookie would not come back with the provider's redirect.
    this.#cookie = sessions.cookieNamed("oidc", "Lax");
  }

  async begin({ headers }: IncomingMessage, wanted = "/"): Promise<Response> {
    const secret = (): string => randomBytes(32).toString("base64url");
    const next = encodeURIComponent(wanted).length > MAX_NEXT_LENGTH ? "/" : wanted;
    const flow: Flow = { state: secret(), nonce: secret(), verifier: secret(), next };
    try {
      const kept = [flow.state, flow.nonce, flow.verifier, flow.next].join(".");
      const url = await this.#provider.authorizationUrl(flow, this.#callback);
      return redirect(url, this.#cookie.write(headers, kept, FLOW_MS));
    } catch (error) {
      return this.#failed(error);
    }
  }

  async finish(request: IncomingMessage, query: string): Promise<Response> {
    const [state = "", nonce = "", verifier = "", ...next] = this.#cookie.read(request.headers)?.split(".") ?? [];
    const reached = new URL(query, this.#callback);
    // The cookie is left, since it may belong to a later attempt in another tab.
    if (!state || reached.searchParams.get("state") !== state)
      return this.#failed(new SignInFailure("expired", "this browser has no such sign-in under way"));

    const flow: Flow = { state, nonce, verifier, next: next.join(".") };
    const spent = this.#cookie.write(request.headers, "", 0);
    try {
      const signedIn = await this.#signIn(request, await this.#provider.redeem(flow, reached));
      return redirect(this.#view(flow.next), this.#sessions.cookieFor(request, signedIn), spent);
    } catch (error) {
      return this.#failed(error, spent);
    }
  }

  async #signIn(request: IncomingMessage, { account, name, groups }: Person): Promise<SignedIn> {
    const { roles, groups_claim, name_claim } = this.#provider.settings;
    const refuse = (code: SignInError, why: string): never => {
      throw new SignInFailure(code, why, account.subject);
    };
    if (groups === null) return refuse("no_role", `no ${groups_claim} claim: see --oidc-scopes, --oidc-groups-claim`);
    const rights = rightsOf(groups, roles) ?? refuse("no_role", "none of their groups is in --oidc-roles");
    if (name === null) {
      const lacking = name_claim === "email" ? "verified email address" : `${name_claim} claim that is a name`;
      return refuse("denied", `no ${lacking}: see --oidc-name-claim`);
    }
    const terms = this.#sessions.termsFor(request);
    const signedIn = await signInWithAccount(this.#backstage, account, { name, ...rights }, terms);
    return signedIn ?? refuse("denied", "another account has signed in under their name");
  }

  #failed(error: unknown, ...cookies: string[]): Response {
    if (!(error instanceof SignInFailure)) throw error;
    const { code, message, subject } = error;
    this.#backstage.log[code === "provider" ? "warn" : "info"]({ code, why: message, subject }, "sign-in failed");
    return redirect(this.#view(`/sign-in?error=${code}`), ...cookies);
  }

  /** Only ever a fragment of the console's own address. */
  #view(path: string): URL {
    const url = new URL(this.#console);
    url.hash = path.startsWith("/") ? path : "/";
    return url;
  }
}

function redirect(to: URL, ...cookies: string[]): Response {
  const headers = new Headers({ location: to.href, "cache-control": "no-store", "referrer-policy": "no-referrer" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}
