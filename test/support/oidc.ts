import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import MemoryAdapter from "oidc-provider/lib/adapters/memory_adapter.js";
import { onTestFinished } from "vitest";
import { server } from "./server.js";

export const CLIENT = { client_id: "rungs", client_secret: "a test's secret" };
const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/** The provider's own page for development loads a font from another host. */
const PAGE = `<!doctype html><html lang="en"><title>Test provider</title><form method="post">
<label>Account <input name="account"></label> <button>Sign in</button> <button name="cancel" value="1">Cancel</button>`;

export const member = (id, ...groups) => ({ email: `${id}@example.com`, email_verified: true, groups });

/**
 * A real OpenID provider on loopback. `accounts` has each subject's claims, and may be changed at any time. Its page
 * has the field "Account" and the buttons "Sign in" and "Cancel". It answers 503 until `admit` registers a server.
 */
export async function oidcProvider(accounts, configuration = {}) {
  let respond = (_, response) => response.writeHead(503).end();
  const listener = createServer((request, response) => respond(request, response));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const stop = () => listener.close().closeAllConnections();
  onTestFinished(stop);
  const issuer = `http://127.0.0.1:${listener.address().port}`;

  function admit(publicUrl, client = CLIENT) {
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${publicUrl}/v1/session/oidc/callback`] }],
      // The default, but named, so that the provider does not warn of it.
      adapter: class extends MemoryAdapter {},
      jwks: { keys: [KEY] },
      cookies: { keys: ["a test's key"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["preferred_username", "groups", "realm_access"] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...accounts[sub], sub }) }),
      ...configuration,
    });
    const protocol = provider.callback();
    respond = async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return protocol(request, response);
      if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
      const form = new URLSearchParams(await text(request));
      if (form.has("cancel")) return provider.interactionFinished(request, response, { error: "access_denied" });
      const accountId = form.get("account");
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    };
  }

  const roles = ["admin", "reviewer", "evaluator", "auditor"].map((role) => ({ group: `${role}s`, role }));
  const claims = { scopes: "openid email profile", name_claim: "email", groups_claim: "groups" };
  return { issuer, admit, stop, settings: { issuer: new URL(issuer), ...CLIENT, ...claims, roles } };
}

/**
 * A server whose people sign in at such a provider. The groups `admins`, `reviewers`, `evaluators` and `auditors` give
 * those roles, as in `serverWithOidc({ lead: member("lead", "admins") })`.
 */
export async function serverWithOidc(accounts, { oidc = {}, provider: configuration = {}, ...options } = {}) {
  const provider = await oidcProvider(accounts, configuration);
  const running = await server({ oidc: { ...provider.settings, ...oidc }, ...options });
  provider.admit(running.url);
  return { ...running, provider };
}
