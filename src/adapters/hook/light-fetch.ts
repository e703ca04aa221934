import type { IncomingMessage } from "node:http";
import type { Fetch } from "../../api/client/transport.js";

/** Node 20 takes longer to load its own `fetch` than to start. */
export const lightFetch: Fetch = async (url, { method, headers, body, signal }) => {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, headers, signal, agent: false }, resolve).on("error", reject).end(body);
  });
  const text = await new Promise<string>((resolve, reject) => {
    const chunks: Buffer[] = [];
    response.on("data", (chunk: Buffer) => chunks.push(chunk));
    response.on("error", reject).on("end", () => resolve(Buffer.concat(chunks).toString()));
  });
  const status = response.statusCode ?? 0;
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => response.headers[name]?.toString() ?? null },
    json: async () => JSON.parse(text),
    body: null,
  };
};
