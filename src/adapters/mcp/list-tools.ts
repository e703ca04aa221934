import manifest from "../../../package.json" with { type: "json" };
import type { JsonObject } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Tool } from "../../formats/tool-list.js";
import { CAPABILITIES_KEY, frameOf, STATELESS_VERSION, textField, VERSION_KEY } from "./frames.js";
import { checkTarget, openUpstream } from "./open-upstream.js";
import { ownRequest, readToolPages } from "./tool-pages.js";
import { ask, type Exchange, type Target, type Upstream, UpstreamFailure } from "./upstream.js";

const SESSION_VERSION = "2025-11-25";
const CLIENT = { name: "rungs", version: manifest.version };
/** Long enough for `npx` to fetch the server first. */
const TIMEOUT_SECONDS = 60;

/** Asks an MCP server of either era for all its tools, to draft a policy from. It calls none of them. */
export async function listTools(target: Target): Promise<Tool[]> {
  checkTarget(target);
  const upstream = openUpstream(target, () => {});
  const exchange: Exchange = { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000), onFrame() {} };
  try {
    const listed = await readToolPages(upstream, await greet(upstream, exchange), exchange);
    if (listed.length === 0) throw new RungsError("invalid_input", "The MCP server lists no tools.");
    return [...new Map(listed.map((tool) => [tool.name, tool])).values()].map(({ name, description }) => ({
      name,
      ...(typeof description === "string" && description !== "" && { description }),
    }));
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    const late = `The MCP server did not list its tools within ${TIMEOUT_SECONDS} seconds.`;
    throw new RungsError("unreachable", exchange.signal.aborted ? late : error.message, { cause: error });
  } finally {
    await upstream.close();
  }
}

/** Returns the params that later requests need. `initialize` goes first, since older servers may exit on anything else. */
async function greet(upstream: Upstream, exchange: Exchange): Promise<JsonObject> {
  const hello = ownRequest("initialize", { protocolVersion: SESSION_VERSION, capabilities: {}, clientInfo: CLIENT });
  const response = await ask(upstream, hello, exchange).catch((error: unknown) => {
    if (error instanceof UpstreamFailure && error.refusal) return error.refusal;
    throw error;
  });
  if (textField(response.message, "result", "protocolVersion") !== undefined) {
    await upstream.send(frameOf({ method: "notifications/initialized" }), exchange);
    return {};
  }
  return {
    _meta: {
      [VERSION_KEY]: STATELESS_VERSION,
      "io.modelcontextprotocol/clientInfo": CLIENT,
      [CAPABILITIES_KEY]: {},
    },
  };
}
