import type { Identity } from "./common.js";

/** What a browser is told of its own session. */
export interface SignIn {
  /** Null when nobody is signed in. */
  identity: Identity | null;
  /** Send it as `X-CSRF-Token` with every request but a GET. */
  csrf: string | null;
  /** Whether the server offers OpenID Connect. */
  oidc: boolean;
}

/** Why a sign-in by OpenID Connect came back to `#/sign-in?error=CODE`. */
export type SignInError = "denied" | "no_role" | "expired" | "provider";
