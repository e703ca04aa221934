import type { IncomingMessage } from "node:http";
import { mediaTypeOf } from "../../server/input.js";
import { isLoopback, isSameSecret } from "../shared/callers.js";

export const ENDPOINT = "/mcp";

export interface Admission {
  /** Names besides loopback's that `Host` and `Origin` may have. */
  hosts: string[];
  /** What clients must present as a bearer token, if anything. */
  token: string | undefined;
}

function inUrl(host: string): string {
  return host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
}

/** The status and reason with which a request is turned away before its body is read, if it is. */
export function turnAway(request: IncomingMessage, { hosts, token }: Admission): [number, string] | null {
  const { host, origin, authorization = "" } = request.headers;
  // A web page can reach loopback under a name of its own, by rebinding that name.
  const known = (url: string): boolean => {
    const name = URL.parse(url)?.hostname ?? "";
    return isLoopback(name) || hosts.some((allowed) => inUrl(allowed).toLowerCase() === name);
  };
  if (!/^[\w.:[\]-]+$/.test(host ?? "") || !known(`http://${host}`)) {
    return [403, "This Host is not allowed. The proxy takes others with --allow-host."];
  }
  if (origin !== undefined && !known(origin)) return [403, "This Origin is not allowed."];
  if (token !== undefined && !isSameSecret(/^bearer +(.*)$/i.exec(authorization)?.[1] ?? "", token)) {
    return [401, "Send the proxy's token as Authorization: Bearer TOKEN."];
  }
  if (request.url?.split("?", 1)[0]?.replace(/\/$/, "") !== ENDPOINT) return [404, `The endpoint is ${ENDPOINT}.`];
  if (!/^(GET|POST|DELETE)$/.test(request.method ?? "")) return [405, "Use POST, GET or DELETE."];
  const json = mediaTypeOf(request) === "application/json";
  return request.method === "POST" && !json ? [415, "The Content-Type must be application/json."] : null;
}
