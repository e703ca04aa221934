import { RungsError } from "../../api/errors.js";
import { ChildUpstream } from "./child-upstream.js";
import { HEADER_NAME } from "./headers.js";
import { HttpUpstream } from "./http-upstream.js";
import type { HeaderMap, Log, Target, Upstream } from "./upstream.js";

export function checkTarget(target: Target): void {
  if ("command" in target) {
    if (!target.command[0]) throw new RungsError("invalid_input", "The MCP server's command is empty.");
    return;
  }
  const url = URL.parse(target.url);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new RungsError("invalid_input", "The MCP server's URL must be http:// or https://, with no credentials.");
  }
}

export function openUpstream(target: Target, log: Log): Upstream {
  return "url" in target ? new HttpUpstream(target.url, target.headers) : new ChildUpstream(target.command, log);
}

/** Each of `pairs` is `HEADER=VARIABLE`. No message repeats one, in case it holds the secret itself by mistake. */
export function headersFromEnv(pairs: string[], env: NodeJS.ProcessEnv): HeaderMap {
  const entries = pairs.map((pair) => {
    const [, header = "", variable = ""] = /^([^=]+)=([A-Za-z_]\w*)$/.exec(pair) ?? [];
    if (!HEADER_NAME.test(header)) {
      throw new RungsError("invalid_input", "Write --header-env as HEADER=VARIABLE, such as Authorization=MCP_AUTH.");
    }
    const value = env[variable]?.trim() ?? "";
    if (/^[\t -~]+$/.test(value)) return [header.toLowerCase(), value];
    throw new RungsError(
      "invalid_input",
      `The variable for the ${header} header is not set, or is not one line of ASCII.`,
    );
  });
  return Object.fromEntries(entries);
}
