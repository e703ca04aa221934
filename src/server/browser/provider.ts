import * as client from "openid-client";
import { messageOf } from "../../api/errors.js";
import { groupsIn, nameIn } from "./claims.js";
import { type Flow, type OidcSettings, type Person, type Provider, SignInFailure } from "./oidc.js";

const TIMEOUT_SECONDS = 10;

/** Reaches the provider only once someone signs in, so that a server starts and runs without it. */
export class OpenIdProvider implements Provider {
  readonly settings: OidcSettings;
  #discovery: Promise<client.Configuration> | undefined;

  constructor(settings: OidcSettings) {
    this.settings = settings;
  }

  async authorizationUrl({ state, nonce, verifier }: Flow, callback: URL): Promise<URL> {
    return client.buildAuthorizationUrl(await this.#configuration().catch(explain), {
      redirect_uri: callback.href,
      scope: this.settings.scopes,
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
  }

  redeem(flow: Flow, reached: URL): Promise<Person> {
    return this.#redeem(flow, reached).catch(explain);
  }

  async #redeem({ state, nonce, verifier }: Flow, reached: URL): Promise<Person> {
    const { name_claim, groups_claim } = this.settings;
    const configuration = await this.#configuration();
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await client.authorizationCodeGrant(configuration, reached, checks);
    // With a nonce to check, a reply that has no ID token is refused.
    const claims = tokens.claims() as client.IDToken;
    const [name, groups] = [nameIn(claims, name_claim), groupsIn(claims, groups_claim)];
    const more =
      (name === null || groups === null) && configuration.serverMetadata().userinfo_endpoint
        ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
        : {};
    return {
      account: { issuer: claims.iss, subject: claims.sub, name_claim },
      name: name ?? nameIn(more, name_claim),
      groups: groups ?? groupsIn(more, groups_claim),
    };
  }

  #configuration(): Promise<client.Configuration> {
    const { issuer, client_id, client_secret } = this.settings;
    const execute = issuer.protocol === "http:" ? [client.allowInsecureRequests] : [];
    this.#discovery ??= client
      .discovery(issuer, client_id, client_secret, undefined, { timeout: TIMEOUT_SECONDS, execute })
      .catch((error: unknown) => {
        this.#discovery = undefined;
        throw error;
      });
    return this.#discovery;
  }
}

function explain(error: unknown): never {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError) {
    const code = error.error === "access_denied" ? "denied" : error.error === "invalid_grant" ? "expired" : "provider";
    throw new SignInFailure(code, `the provider answered ${error.error.slice(0, 60)}`);
  }
  const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : "";
  throw new SignInFailure("provider", `${messageOf(error)}${cause}`);
}
