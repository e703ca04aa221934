import type { IncomingHttpHeaders } from "node:http";
import { parse, serialize } from "hono/utils/cookie";

export interface Cookie {
  read(headers: IncomingHttpHeaders): string | undefined;
  /** The value of a Set-Cookie header. With no time to last, it removes the cookie. */
  write(headers: IncomingHttpHeaders, value: string, lasts_ms: number): string;
}

export function cookie(bareName: string, sameSite: "Strict" | "Lax", publicUrl: URL | undefined): Cookie {
  const https = publicUrl?.protocol === "https:";
  // A browser takes a cookie with this prefix from no other host, not even a sibling.
  const name = https ? `__Host-${bareName}` : bareName;
  return {
    read: (headers) => parse(headers.cookie ?? "", name)[name],
    write: (headers, value, lasts_ms) =>
      serialize(name, value, {
        path: "/",
        httpOnly: true,
        sameSite,
        // The page's own origin shows a TLS proxy that the server was not told of.
        secure: https || headers.origin?.startsWith("https:"),
        maxAge: Math.ceil(lasts_ms / 1000),
      }),
  };
}
