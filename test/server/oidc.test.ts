import { join } from "node:path";
import { expect, it } from "vitest";
import { browserSettings } from "../../src/server/browser/settings.js";
import { withFile } from "../ledger/helpers.js";
import { workspace } from "../support/cli.js";
import { CLIENT, member, oidcProvider, serverWithOidc } from "../support/oidc.js";
import { server } from "../support/server.js";
import { scratchFolder } from "../support/world.js";
import { caller, expectProblem, signedIn, until } from "./helpers.js";

/** Keeps cookies and follows redirects. `proxied` maps a public address to the server behind it. */
function browser(url, proxied = url) {
  const jar = new Map();
  async function visit(address, options = {}) {
    const target = address.replace(proxied, url);
    expect(new URL(target).hostname).toBe("127.0.0.1");
    const cookie = [...jar].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(target, { redirect: "manual", headers: { cookie }, ...options });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = line.match(/^([^=]+)=([^;]*)/);
      if (value === "") jar.delete(name);
      else jar.set(name, value);
    }
    const location = response.headers.get("location");
    return { location: location && new URL(location, address).href, response, body: await response.text() };
  }
  const go = async (address, options?) => (await visit(address, options)).location;
  /** Returns where the provider sends the browser back to. */
  async function toCallback(form, next = "/inbox") {
    const page = await go(await go(`${url}/v1/session/oidc?${new URLSearchParams({ next })}`));
    return go(await go(page, { method: "POST", body: new URLSearchParams(form) }));
  }
  const session = async () => JSON.parse((await visit(`${url}/v1/session`)).body);
  return { jar, visit, go, toCallback, session };
}

/** The identity that an account gets in a new browser, or else the error that the console is shown. */
async function outcomeOf(url, account) {
  const { go, toCallback, session } = browser(url);
  const landed = await go(await toCallback({ account }));
  return (await session()).identity ?? landed.replace(`${url}/#/sign-in?error=`, "");
}

it("signs a person in with PKCE, state and nonce, and records who it was", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const { url, provider, logs } = await serverWithOidc({ u1: member("risk", "staff", "reviewers") }, { db });
  const { jar, visit, go, toCallback, session } = browser(url);
  expect(await session()).toEqual({ identity: null, csrf: null, oidc: true });
  const { location, response } = await visit(`${url}/v1/session/oidc`);
  const random = expect.stringMatching(/^[\w-]{43}$/);
  expect(Object.fromEntries(new URL(location).searchParams)).toMatchObject({
    ...{ response_type: "code", code_challenge_method: "S256" },
    ...{ code_challenge: random, state: random, nonce: random },
  });
  expect(response.headers.get("set-cookie")).toMatch(/Max-Age=600;.*HttpOnly; SameSite=Lax/);

  const callback = await toCallback({ account: "u1" }, "/actions/support/refund.issue?tab=limits");
  expect(await go(callback)).toBe(`${url}/#/actions/support/refund.issue?tab=limits`);
  const { identity, csrf } = await session();
  expect(identity).toEqual({ name: "risk@example.com", role: "reviewer" });
  const cookies = [...jar].filter(([name]) => name.startsWith("rungs_")).map((pair) => pair.join("="));
  expect(cookies).toHaveLength(1);
  const send = caller(url, undefined, { cookie: cookies[0], "x-csrf-token": csrf });
  expect((await send("POST /v1/stops", {})).body.items).toMatchObject([{ by: "risk@example.com" }]);

  const [{ facts }] = withFile(db, (query) => query("SELECT facts FROM events WHERE type = 'session.started'"));
  expect(JSON.parse(facts)).toMatchObject({ ...identity, account: { issuer: provider.issuer, subject: "u1" } });
  expect(JSON.stringify(logs)).not.toContain(new URL(callback).searchParams.get("code"));
  await send("POST /v1/session/end");
  expect((await session()).identity).toBeNull();
});

it("gives the role of the first rule that matches, over the agents of all that role's rules", async () => {
  const rules =
    "CN=Ops,DC=corp=Admin; care=reviewer:support\n money = reviewer: billing, support;all=reviewer;audit=auditor";
  const flags = { publicUrl: "http://127.0.0.1", oidcIssuer: "http://127.0.0.1", oidcClientId: "rungs" };
  const { roles } = browserSettings({ ...flags, oidcRoles: rules }, undefined).oidc;
  const accounts = {
    a: member("a", "audit", "care", "CN=Ops,DC=corp"),
    b: member("b", "audit", "money", "care"),
    c: member("c", "care", "all"),
    d: { ...member("d"), groups: "audit" },
    e: member("e", "Care", "auditors"),
    f: { ...member("f"), groups: undefined },
  };
  const { url, logs } = await serverWithOidc(accounts, { oidc: { roles } });
  expect(await Promise.all(Object.keys(accounts).map((account) => outcomeOf(url, account)))).toEqual([
    { name: "a@example.com", role: "admin" },
    { name: "b@example.com", role: "reviewer", agents: ["support", "billing"] },
    { name: "c@example.com", role: "reviewer" },
    { name: "d@example.com", role: "auditor" },
    "no_role",
    "no_role",
  ]);
  expect(logs).toContainEqual(expect.objectContaining({ subject: "f", why: expect.stringMatching(/no groups claim/) }));
});

it("lets nobody pass for another, or for two people, by changing an address", async () => {
  const accounts = {
    first: member("lead", "reviewers"),
    unverified: { ...member("risk", "reviewers"), email_verified: false },
    unstated: { ...member("risk", "reviewers"), email_verified: undefined },
    bare: { ...member("", "reviewers"), email: "admin" },
    second: member("LEAD", "reviewers"),
  };
  const { url, first_token } = await serverWithOidc(accounts);
  expect((await outcomeOf(url, "first")).name).toBe("lead@example.com");
  accounts.first = member("someone-else", "auditors");
  const admin = caller(url, first_token.token);
  await admin("POST /v1/ledger/rebuild");
  expect(await Promise.all(Object.keys(accounts).map((account) => outcomeOf(url, account)))).toEqual([
    { name: "lead@example.com", role: "auditor" },
    ...Array(4).fill("denied"),
  ]);
  expect((await admin("POST /v1/ledger/verify")).body.ok).toBe(true);
});

it("reads the claims that it is told to, from the ID token alone if there is no userinfo", async () => {
  const { url } = await serverWithOidc(
    { u1: { preferred_username: "lead", realm_access: { roles: ["admins"] } } },
    {
      oidc: { name_claim: "preferred_username", groups_claim: "realm_access.roles" },
      provider: { features: { devInteractions: { enabled: false }, userinfo: { enabled: false } } },
    },
  );
  expect(await outcomeOf(url, "u1")).toEqual({ name: "lead", role: "admin" });
});

it("finishes a sign-in only once, only in the browser that began it, and only on the console", async () => {
  const { url } = await serverWithOidc({ u1: member("lead", "admins") });
  const failed = (code) => `${url}/#/sign-in?error=${code}`;
  const [mine, other, cancelling, tampered] = Array.from({ length: 4 }, () => browser(url));
  const callback = await mine.toCallback({ account: "u1" }, "https://elsewhere.example/");
  expect(await other.go(callback)).toBe(failed("expired"));
  await other.go(`${url}/v1/session/oidc`);
  expect(await other.go(callback)).toBe(failed("expired"));

  for (const [name, value] of mine.jar) other.jar.set(name, value);
  expect(await mine.go(callback)).toBe(`${url}/#/`);
  expect(await other.go(callback)).toBe(failed("expired"));
  expect(await cancelling.go(await cancelling.toCallback({ cancel: "1" }))).toBe(failed("denied"));

  const second = await tampered.toCallback({ account: "u1" });
  const [name, flow] = [...tampered.jar].find(([name]) => name.startsWith("rungs_"));
  tampered.jar.set(name, flow.replace(/\.[^.]+/, ".another-nonce"));
  expect(await tampered.go(second)).toBe(failed("provider"));
  for (const { session } of [other, cancelling, tampered]) expect((await session()).identity).toBeNull();
});

it("starts and takes tokens while the provider is down, and uses it once it is back", async () => {
  const provider = await oidcProvider({ u1: member("lead", "admins") });
  const { url, first_token, logs } = await server({ oidc: { ...provider.settings, client_secret: undefined } });
  const { go, toCallback } = browser(url);
  expect(await go(`${url}/v1/session/oidc`)).toBe(`${url}/#/sign-in?error=provider`);
  expect(logs).toContainEqual(expect.objectContaining({ level: "warn", code: "provider" }));
  await signedIn(url, first_token.token);

  provider.admit(url, { client_id: CLIENT.client_id, token_endpoint_auth_method: "none" });
  expect((await outcomeOf(url, "u1")).role).toBe("admin");
  const callback = await toCallback({ account: "u1" });
  provider.stop();
  expect(await go(callback)).toBe(`${url}/#/sign-in?error=provider`);
  expectProblem(await caller((await server()).url)("GET /v1/session/oidc"), 409, "not_configured");
});

it("is set up by flags and the environment, behind a proxy with a path", async () => {
  const provider = await oidcProvider({ u1: member("lead", "ops") });
  const publicUrl = "https://tools.example/rungs";
  provider.admit(publicUrl);
  const flags = ["--public-url", publicUrl, "--oidc-issuer", provider.issuer, "--session-lifetime", "2h"];
  const { output } = workspace().start(["serve", "--port", "0", ...flags], {
    RUNGS_OIDC_CLIENT_ID: CLIENT.client_id,
    RUNGS_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    RUNGS_OIDC_ROLES: "ops=admin",
    RUNGS_OIDC_NAME_CLAIM: "",
  });
  const [, url, token] = await until(() => output.stdout.match(/RUNGS_URL=(\S+)\n.*RUNGS_TOKEN=(\S+)\n/));
  expect(output.stdout).toContain(`${publicUrl}/#/sign-in?token=${token}`);
  const { visit, toCallback, session } = browser(url, publicUrl);
  const { location, response } = await visit(await toCallback({ account: "u1" }));
  expect(location).toBe(`${publicUrl}/#/inbox`);
  expect(response.headers.getSetCookie()[0]).toMatch(/^__Host-.*Max-Age=7200;.*Secure/);
  expect((await session()).identity.role).toBe("admin");
});

it.each([
  [{ publicUrl: "" }, /needs all of/],
  [{ publicUrl: "rungs.example.com" }, /--public-url must be an address/],
  [{ oidcIssuer: "http://login.example" }, /https/],
  [{ oidcRoles: "bots=agent:support" }, /The roles are reviewer/],
  [{ oidcRoles: "care=reviewer:" }, /GROUP=ROLE/],
  [{ oidcRoles: ";" }, /GROUP=ROLE/],
  [{ oidcRoles: "ops=admin,care=reviewer" }, /semicolon/],
  [{ oidcRoles: "care=reviewer:support, ops=admin" }, /semicolon/],
  [{ sessionLifetime: "12" }, /duration/],
])("refuses the setting %j", (flags, message) => {
  const sound = { publicUrl: "https://rungs.example", oidcIssuer: "https://login.example", oidcClientId: "rungs" };
  expect(() => browserSettings({ ...sound, oidcRoles: "ops=admin", ...flags }, undefined)).toThrow(message);
});
