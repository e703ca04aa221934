import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import * as z from "zod";
import type { Json, JsonObject } from "../../api/common.js";
import { messageOf } from "../../api/errors.js";
import { snapshotObject } from "../../api/json.js";
import { name, parseInput } from "../../core/input.js";
import { boundedText } from "../../formats/bounded-text.js";

/** Arguments are never cut, since the board reads them. This leaves half of a row for everything else. */
export const MAX_CALL_BYTES = 512 * 1024;
export const CALLS_TOO_LARGE = "The arguments and context of the trial's calls are over the limit of 512 KiB in all.";
const MAX_CALLS = 200;

const callInput = z.strictObject({ tool: name, args: z.unknown().optional(), key: name.nullish() });

export interface ToolCall {
  tool: string;
  args: JsonObject;
  key: string | undefined;
}

export interface ToolReply {
  status: "executed" | "failed" | "denied" | "shadowed";
  value: Json;
  message: string;
}

export interface ToolServer {
  url: string;
  /** Takes no further call, and waits for those that have arrived. */
  close(): Promise<void>;
}

/**
 * Offers the tools to one start of an agent, one call at a time. Once `cut` is aborted, nothing more is run or
 * answered. Whatever `answer` throws aborts it.
 */
export async function serveTools(
  answer: (call: ToolCall) => Promise<ToolReply>,
  cut: AbortController,
): Promise<ToolServer> {
  const path = `/${randomBytes(24).toString("base64url")}`;
  let calls = 0;
  let queue: Promise<unknown> = Promise.resolve();

  async function respond(request: IncomingMessage): Promise<[status: number, reply: ToolReply]> {
    if (request.url !== path) return [404, failure("This is not the tools_url of a trial that is under way.")];
    if (request.method !== "POST") return [405, failure("Call a tool with POST.")];
    if (++calls > MAX_CALLS) throw new Error(`The agent made more than the limit of ${MAX_CALLS} calls.`);
    // A request that breaks off is no call, and no fault of the trial.
    const body = await boundedText(request, MAX_CALL_BYTES).catch(() => "");
    if (body === null) throw new Error(CALLS_TOO_LARGE);
    const call = parseCall(body);
    if (typeof call === "string") return [400, failure(call)];
    const turn = queue.then(() => {
      cut.signal.throwIfAborted();
      return answer(call);
    });
    queue = turn.catch((error: unknown) => cut.abort(error));
    return [200, await turn];
  }

  const server = createServer((request, response) => {
    respond(request).then(
      ([status, reply]) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply)),
      (error: unknown) => cut.abort(error),
    );
  });
  // A model may think for long between calls, and must not find its connection closed under it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    async close() {
      server.close().closeAllConnections();
      await queue;
    },
  };
}

export function failure(message: string): ToolReply {
  return { status: "failed", value: null, message };
}

/** The call, or what is wrong with it. */
function parseCall(body: string): ToolCall | string {
  try {
    const { tool, args, key } = parseInput(callInput, JSON.parse(body));
    return { tool, args: snapshotObject(args ?? {}, "args"), key: key ?? undefined };
  } catch (error) {
    return `Nothing ran. Send JSON such as {"tool": "get_order", "args": {"id": "A1"}}. ${messageOf(error)}`;
  }
}
