import { randomUUID } from "node:crypto";
import type { Json, JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { type Frame, field, frameOf, METHOD_NOT_FOUND, textField } from "./frames.js";
import { ask, type Exchange, type Upstream, UpstreamFailure } from "./upstream.js";

export const MAX_TOOLS = 10_000;
const MAX_PAGES = 1000;

export type Definition = JsonObject & { name: string };

/** A request that no client made, with an id that none can have in use. */
export function ownRequest(method: string, params: JsonObject): Frame {
  return frameOf({ id: `rungs-${randomUUID()}`, method, params });
}

export function toolsIn(result: Json | undefined): Definition[] {
  const tools = field(result, "tools");
  return (Array.isArray(tools) ? tools : []).filter(
    (tool): tool is Definition => isJsonObject(tool) && typeof tool.name === "string",
  );
}

/** Every page of `tools/list`. `params` carries the `_meta` of the stateless era. */
export async function readToolPages(upstream: Upstream, params: JsonObject, exchange: Exchange): Promise<Definition[]> {
  let tools: Definition[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES && tools.length <= MAX_TOOLS; page++) {
    const response = await ask(upstream, ownRequest("tools/list", { ...params, ...(cursor && { cursor }) }), exchange);
    const { result, error } = response.message;
    if (field(error, "code") === METHOD_NOT_FOUND) return tools;
    if (error !== undefined) {
      throw new UpstreamFailure(
        `The MCP server would not list its tools: ${textField(error, "message")}`,
        false,
        response,
      );
    }
    tools = tools.concat(toolsIn(result));
    cursor = textField(result, "nextCursor");
    if (!cursor && tools.length <= MAX_TOOLS) return tools;
  }
  throw new UpstreamFailure("The MCP server lists more than 10,000 tools, or more than 1,000 pages.", false);
}
