import type { Attempt } from "./retry.js";
import { askedWaitMs } from "./retry.js";

const TIMEOUT_MS = 15_000;

/** POSTs JSON, following no redirect. `read` judges a 2xx reply. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  read: (response: Response) => Promise<Attempt> = async () => ({ result: "sent" }),
): Promise<Attempt> {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json; charset=utf-8", "user-agent": "rungs", ...headers },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const attempt = response.ok ? await read(response) : refusal(response);
    if (!response.bodyUsed) await response.body?.cancel().catch(() => undefined);
    return attempt;
  } catch (error) {
    return { result: "failed", error: describe(error) };
  }
}

function refusal({ status, headers }: Response): Attempt {
  return {
    result: "failed",
    error: `The target answered ${status}.${status < 400 ? " Redirects are not followed." : ""}`,
    permanent: status === 410,
    retry_after_ms: askedWaitMs(headers),
  };
}

/** The message of a failed fetch may quote the URL or a header. Its code cannot. */
function describe(error: unknown): string {
  const { name, cause } = error as Error & { cause?: { code?: string } };
  if (name === "TimeoutError") return `The target did not answer within ${TIMEOUT_MS / 1000} seconds.`;
  return `The request failed (${cause?.code ?? name}).`;
}
