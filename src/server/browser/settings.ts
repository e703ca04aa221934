import { ROLES } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { GroupRule } from "../../core/access/groups.js";
import { name } from "../../core/input.js";
import { parseDuration } from "../../policy/duration.js";
import type { OidcSettings } from "./oidc.js";

const MINUTE = 60_000;
const LONGEST_SESSION_MS = 30 * 24 * 60 * MINUTE;
const PEOPLES_ROLES = ROLES.filter((role) => role !== "agent");
/** A directory's groups have `=` and commas in their names, so the role marks where the name ends. */
const RULE = /^(.+)=\s*([a-z]+)\s*(?::(.*))?$/i;

/** As an operator types them. An empty one, as a compose file passes on, is no setting. */
export interface BrowserFlags {
  publicUrl?: string;
  sessionLifetime?: string;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcRoles?: string;
  oidcScopes?: string;
  oidcGroupsClaim?: string;
  oidcNameClaim?: string;
}

export interface BrowserSettings {
  /** Where browsers reach the server, ending in a slash, if that is through a proxy. */
  public_url?: URL;
  session_ms?: number;
  oidc?: OidcSettings;
}

export function browserSettings(flags: BrowserFlags, clientSecret: string | undefined): BrowserSettings {
  const { publicUrl, sessionLifetime } = flags;
  return {
    public_url: publicUrl ? address(publicUrl.replace(/\/*$/, "/"), "--public-url") : undefined,
    session_ms: sessionLifetime ? lifetime(sessionLifetime) : undefined,
    oidc: oidcSettings(flags, clientSecret),
  };
}

function oidcSettings(flags: BrowserFlags, clientSecret: string | undefined): OidcSettings | undefined {
  const { publicUrl, oidcIssuer, oidcClientId, oidcRoles, oidcScopes, oidcGroupsClaim, oidcNameClaim } = flags;
  if (!(oidcIssuer || oidcClientId || oidcRoles || oidcScopes || oidcGroupsClaim || oidcNameClaim)) return undefined;
  if (!(oidcIssuer && oidcClientId && oidcRoles && publicUrl))
    throw refusal("OpenID Connect needs all of --oidc-issuer, --oidc-client-id, --oidc-roles and --public-url.");
  const issuer = address(oidcIssuer, "--oidc-issuer");
  // An ID token is trusted because of the connection that it came over.
  if (issuer.protocol === "http:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(issuer.hostname))
    throw refusal("--oidc-issuer must use https, unless it is on loopback.");
  return {
    issuer,
    client_id: oidcClientId,
    client_secret: clientSecret || undefined,
    scopes: [...new Set(["openid", ...((oidcScopes || "email profile").match(/[^\s,]+/g) ?? [])])].join(" "),
    name_claim: oidcNameClaim || "email",
    groups_claim: oidcGroupsClaim || "groups",
    roles: groupRules(oidcRoles),
  };
}

function groupRules(text: string): GroupRule[] {
  const rules = text.split(/[;\n]/).flatMap((rule) => rule.trim() || []);
  return (rules.length > 0 ? rules : [text]).map((rule) => {
    const [, group = "", typed = "", list] = rule.match(RULE) ?? [];
    const role = PEOPLES_ROLES.find((each) => each === typed.toLowerCase());
    const agents = list?.split(",").map((agent) => agent.trim());
    if (role === undefined || agents?.some((agent) => !name.safeParse(agent).success)) {
      const roles = PEOPLES_ROLES.join(", ");
      throw refusal(`--oidc-roles: "${rule}" must be GROUP=ROLE or GROUP=ROLE:AGENT,AGENT. The roles are ${roles}.`);
    }
    if (PEOPLES_ROLES.some((each) => new RegExp(`=\\s*${each}\\s*(:[^=]*)?[,\\s]`, "i").test(group)))
      throw refusal(`--oidc-roles: "${rule}" looks like several rules. Put a semicolon between them.`);
    return { group: group.trim(), role, agents };
  });
}

function address(text: string, flag: string): URL {
  if (/^https?:\/\/[^?#@]+$/i.test(text) && URL.canParse(text)) return new URL(text);
  throw refusal(`${flag} must be an address such as https://host.example.com, with or without a path.`);
}

function lifetime(text: string): number {
  const ms = parseDuration(text) ?? 0;
  if (ms >= MINUTE && ms <= LONGEST_SESSION_MS) return ms;
  throw refusal("--session-lifetime must be a duration from 1m to 30d, such as 8h.");
}

function refusal(message: string): RungsError {
  return new RungsError("invalid_input", message);
}
