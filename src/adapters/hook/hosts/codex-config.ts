import { parse } from "smol-toml";
import type { Json, JsonObject } from "../../../api/common.js";
import { objectOf } from "./payload.js";

/** One server of Codex's config.toml. A file that does not parse names none, so the hook decides the call itself. */
export function serverInToml(text: string, name: string): Json | undefined {
  try {
    const servers = objectOf((parse(text, { integersAsBigInt: "asNeeded" }) as JsonObject).mcp_servers);
    return Object.hasOwn(servers, name) ? servers[name] : undefined;
  } catch {
    return undefined;
  }
}
