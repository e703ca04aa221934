import type { CheckResult } from "../../api/decisions.js";
import { isJsonObject } from "../../api/json.js";
import { boundedText } from "../../formats/bounded-text.js";
import { Redaction } from "../../gate/redaction.js";
import { canonical } from "../../ledger/json.js";
import { evaluateCondition, type Variables } from "../../policy/conditions.js";
import type { ActionPolicy } from "../../policy/policy.js";

const MAX_REPLY_BYTES = 64 * 1024;

export interface UrlCheck {
  url: string;
  body: string;
  timeout_ms: number;
}

/** Replies so far, each good only for the very request that got it. */
export type UrlAnswers = Map<string, CheckResult["status"]>;

function requestKey({ url, body }: UrlCheck): string {
  return `${url}\n${body}`;
}

/** Nothing under the write lock may call out, so a URL that has not been asked yet comes back as `pending`. */
export function runChecks(
  agent: string,
  action: ActionPolicy,
  variables: Variables,
  answers: UrlAnswers,
): { results: CheckResult[]; pending: UrlCheck[] } {
  const results: CheckResult[] = [];
  const pending: UrlCheck[] = [];
  for (const check of action.checks) {
    if ("expr" in check) {
      const evaluated = evaluateCondition(check.expr, variables);
      results.push({ name: check.name, status: evaluated.ok && evaluated.value ? "passed" : "failed" });
      continue;
    }
    const redaction = new Redaction(action.redact);
    const call = {
      tool: variables.tool,
      args: redaction.mask(variables.args),
      context: redaction.mask(variables.context),
    };
    const request = { ...check, body: canonical({ agent, action: action.name, check: check.name, ...call }) };
    const status = answers.get(requestKey(request));
    if (status) results.push({ name: check.name, status });
    else pending.push(request);
  }
  return { results, pending };
}

export function asIfPassed(checks: readonly UrlCheck[]): UrlAnswers {
  return new Map(checks.map((check) => [requestKey(check), "passed"]));
}

export async function askUrls(checks: readonly UrlCheck[], answers: UrlAnswers, caller?: AbortSignal): Promise<void> {
  caller?.throwIfAborted();
  await Promise.all(checks.map(async (check) => answers.set(requestKey(check), await askInTime(check, caller))));
}

export async function askInTime(check: UrlCheck, caller: AbortSignal | undefined): Promise<CheckResult["status"]> {
  const request = new AbortController();
  const giveUp = (): void => request.abort();
  const timer = setTimeout(giveUp, check.timeout_ms);
  caller?.addEventListener("abort", giveUp);
  const status = await ask(check, request.signal).catch(() => "unavailable" as const);
  clearTimeout(timer);
  caller?.removeEventListener("abort", giveUp);
  return status;
}

async function ask({ url, body }: UrlCheck, signal: AbortSignal): Promise<CheckResult["status"]> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
    redirect: "error",
    signal,
  });
  const text = response.body && (await boundedText(response.body, MAX_REPLY_BYTES));
  const reply = response.ok && text !== null ? JSON.parse(text) : null;
  if (!isJsonObject(reply) || typeof reply.pass !== "boolean") return "unavailable";
  return reply.pass ? "passed" : "failed";
}
