import { boundedText } from "../../../formats/bounded-text.js";

export const MAX_REPLY_BYTES = 2_000_000;

export class OversizeReply extends Error {}

/**
 * The options that both SDKs take. Each adds headers from its own environment variables, whatever it is told, so only
 * `headers` are sent, and the SDK never holds the key.
 */
export function sealedClient(headers: Record<string, string>) {
  const sealed: typeof fetch = async (url, init) => {
    const response = await fetch(url, {
      ...init,
      headers: { accept: "application/json", "content-type": "application/json", "user-agent": "rungs", ...headers },
      redirect: "manual",
    });
    if (!response.body) return response;
    const text = await boundedText(response.body, MAX_REPLY_BYTES);
    if (text === null) throw new OversizeReply();
    return new Response(text, { status: response.status, headers: response.headers });
  };
  // The caller's signal ends a request, always before this time-out.
  return { fetch: sealed, apiKey: "unused", maxRetries: 0, timeout: 3_600_000, logLevel: "off" } as const;
}
