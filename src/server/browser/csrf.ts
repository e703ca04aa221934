import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { RungsError } from "../../api/errors.js";
import { sha256 } from "../../ledger/chain.js";

/** Every server can work it out from the cookie, and the cookie cannot be worked out from it. */
export function csrfTokenFor(secret: string): string {
  return sha256(`csrf\n${secret}`);
}

export function requireCsrfToken(headers: IncomingHttpHeaders, secret: string): void {
  const given = Buffer.from(String(headers["x-csrf-token"] ?? ""));
  const expected = Buffer.from(csrfTokenFor(secret));
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw new RungsError("forbidden", "Reload the page. X-CSRF-Token must be the `csrf` of GET /v1/session.");
}

/** SameSite alone lets in sibling hosts and other ports. A request with neither header is not a browser's. */
export function requireSameOrigin(headers: IncomingHttpHeaders, publicUrl: URL | undefined): void {
  const { origin, host, "sec-fetch-site": site } = headers;
  const own = publicUrl ? [publicUrl.origin] : [`http://${host}`, `https://${host}`];
  if (site === undefined ? origin === undefined || own.includes(origin) : site === "same-origin") return;
  throw new RungsError("forbidden", "This request came from another site's page. Behind a proxy, set --public-url.");
}
