import { messageOf } from "../../../api/errors.js";
import type { JudgeFault } from "../../../api/evals.js";
import { retryAfterMs } from "../../../formats/retry-after.js";
import { clip } from "./clip.js";
import { MAX_REPLY_BYTES, OversizeReply } from "./transport.js";

/** Why a question got no answer. `message` is a sentence for people, and holds no key. */
export interface Fault {
  fault: JudgeFault;
  message: string;
}

/** A request that brought no completion. */
export interface Failure extends Fault {
  /** `stop` means that no other question would fare better. */
  next: "retry" | "skip" | "stop";
  /** The model may have run, so it may be charged for. */
  billable: boolean;
  /** How long the endpoint asked to be left alone. */
  wait_ms?: number;
}

const LONGEST_WAIT_MS = 120_000;

function refusedRequest(status: number, headers: Headers, said: string): Failure {
  const free = (fault: JudgeFault, next: Failure["next"], message: string) => ({
    fault,
    next,
    message,
    billable: false,
  });
  // What an endpoint says of a wrong key tends to quote part of it.
  if (status === 401 || status === 403)
    return free("unauthorized", "stop", `The endpoint refused the key (${status}).`);
  if (status < 400)
    return free("rejected", "stop", `The endpoint redirects (${status}). Set \`url\` to where it leads.`);
  if (status === 404) return free("rejected", "stop", `Check \`url\` and \`model\`. The endpoint answered: ${said}`);
  const message = `The endpoint answered: ${said}`;
  if (status === 402) return free("rejected", "stop", message);
  if (status < 500 && ![408, 409, 429].includes(status)) return free("rejected", "skip", message);
  const fault = status === 429 ? "rate_limited" : "unavailable";
  const wait_ms = Math.max(0, Number(headers.get("retry-after-ms")) || (retryAfterMs(headers) ?? 0));
  if (wait_ms <= LONGEST_WAIT_MS) return { ...free(fault, "retry", message), wait_ms };
  return free(fault, "stop", `The endpoint answered ${status}, and asks for a wait of ${Math.ceil(wait_ms / 1000)} s.`);
}

function rootOf(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return inner ? rootOf(inner) : error;
}

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|^ERR_SSL/;

/** Reads what either SDK threw. */
export function failureOf(error: unknown, key: string | null): Failure {
  const told = (source: unknown) => {
    const text = key === null ? messageOf(source) : messageOf(source).replaceAll(key, "[key]");
    return clip(text.replace(/[\s\p{Cc}]+/gu, " "), 200);
  };
  if (error instanceof Error && "status" in error && "headers" in error) {
    const { status, headers } = error;
    if (typeof status === "number" && headers instanceof Headers) return refusedRequest(status, headers, told(error));
  }
  const root = rootOf(error);
  if (root instanceof OversizeReply || root instanceof SyntaxError) {
    const problem = root instanceof SyntaxError ? "is not JSON" : `is over ${MAX_REPLY_BYTES / 1e6} MB`;
    return { fault: "malformed", message: `The reply ${problem}.`, next: "skip", billable: true };
  }
  const code = root instanceof Error && "code" in root ? String(root.code) : "";
  const message = `The connection failed: ${told(root)}`;
  return { fault: "unavailable", message, next: "retry", billable: !NEVER_SENT.test(code) };
}
