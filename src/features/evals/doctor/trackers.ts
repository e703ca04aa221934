import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { boundedText } from "../../../formats/bounded-text.js";
import { retryAfterMs } from "../../../formats/retry-after.js";
import { SECRET_SHAPE, signedHeaders, signingKey } from "../../../formats/standard-webhooks.js";
import type { Context } from "./context.js";
import { type Finding, issueOf, markerOf } from "./issue.js";
import type { Tracker } from "./settings.js";

type IssueTracker = Exclude<Tracker, { kind: "webhook" }>;

const TIMEOUT_MS = 15_000;
const TRIES = 3;
const LONGEST_WAIT_MS = 60_000;
const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const PER_PAGE = 100;
const MAX_PAGES = 10;

const ADVICE: Record<number, string> = {
  401: " Check the token.",
  403: " The token may lack leave to write issues, or be over a rate limit.",
  404: " Check the address, and that the token may see it.",
  410: " Issues may be turned off there.",
};

const issueShape = z.object({
  body: z.string().nullish(),
  description: z.string().nullish(),
  html_url: z.string().optional(),
  web_url: z.string().optional(),
});

/** Its message never quotes a header, an address or a reply. */
class TrackerError extends Error {
  /** `wait_ms` is null when another try now would not help, or could file twice. */
  constructor(
    message: string,
    readonly wait_ms: number | null = null,
  ) {
    super(message);
  }
}

/** Returns the issue's address. Each try first looks for an issue that was filed after `since` and never recorded. */
export async function deliver(
  tracker: Tracker,
  finding: Finding,
  context: Context,
  since: string,
): Promise<string | null> {
  for (let tries = 1; ; tries++) {
    try {
      if (tracker.kind === "webhook") return await postWebhook(tracker, finding);
      const api = apiOf(tracker, since);
      const issue = (await findIssue(api, finding.failure.id)) ?? (await createIssue(api, issueOf(finding, context)));
      return issue.html_url ?? issue.web_url ?? null;
    } catch (error) {
      if (!(error instanceof TrackerError) || error.wait_ms === null || tries === TRIES) throw error;
      await sleep(error.wait_ms);
    }
  }
}

interface Api {
  issues: string;
  headers: Record<string, string>;
  filter: Record<string, string>;
  fields: (body: string) => object;
}

function apiOf({ kind, url, project, token_env, labels }: IssueTracker, since: string): Api {
  const token = process.env[token_env]?.trim() ?? "";
  if (!/^[!-~]+$/.test(token)) throw new TrackerError(`Set ${token_env} to a token that may write issues.`);
  const after = since.replace(/\.\d+Z$/, "Z");
  if (kind === "gitlab") {
    return {
      issues: `${url}/projects/${encodeURIComponent(project)}/issues`,
      headers: { "private-token": token },
      // GitLab's search need not index the marker, which is an HTML comment.
      filter: { scope: "all", created_after: after },
      fields: (description) => ({ description, labels: labels.join(",") }),
    };
  }
  return {
    issues: `${url}/repos/${project}/issues`,
    headers: { authorization: `Bearer ${token}`, accept: "application/vnd.github+json" },
    // GitHub's search lags behind its list.
    filter: { state: "all", since: after },
    fields: (body) => ({ body, labels }),
  };
}

async function findIssue(api: Api, failure: string): Promise<z.output<typeof issueShape> | undefined> {
  for (let page = 1; page <= MAX_PAGES; page++) {
    const query = new URLSearchParams({ ...api.filter, per_page: String(PER_PAGE), page: String(page) });
    const issues = read(z.array(issueShape), await request(`${api.issues}?${query}`, api.headers));
    const found = issues.find(({ body, description }) => (body ?? description)?.startsWith(markerOf(failure)));
    if (found || issues.length < PER_PAGE) return found;
  }
  return undefined;
}

async function createIssue(
  api: Api,
  { title, body }: { title: string; body: string },
): Promise<z.output<typeof issueShape>> {
  return read(issueShape, await request(api.issues, api.headers, JSON.stringify({ title, ...api.fields(body) })));
}

/** A Standard Webhooks message. Its id is the failure's, so a receiver can drop a repeat. */
async function postWebhook({ url, secret_env }: Tracker & { kind: "webhook" }, finding: Finding): Promise<null> {
  const key = signingKey(process.env[secret_env]?.trim() ?? "");
  if (!key) throw new TrackerError(`Set ${secret_env} to ${SECRET_SHAPE}.`);
  const { id, time } = finding.failure;
  const body = JSON.stringify({ type: "failure.reported", timestamp: time, data: finding });
  await request(url, signedHeaders([key], id, body), body);
  return null;
}

/** Follows no redirect, which would take the token elsewhere. */
async function request(url: string, headers: Record<string, string>, body?: string): Promise<string> {
  try {
    const response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      headers: { "content-type": "application/json", "user-agent": "rungs", ...headers },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = response.body && (await boundedText(response.body, MAX_REPLY_BYTES));
    if (response.ok) return reply ?? "";
    const advice = response.status < 400 ? " Redirects are not followed." : (ADVICE[response.status] ?? "");
    throw new TrackerError(`The tracker answered ${response.status}.${advice}`, waitAfter(response));
  } catch (error) {
    if (error instanceof TrackerError) throw error;
    const { name, cause } = error as Error & { cause?: { code?: string } };
    throw new TrackerError(`The tracker gave no answer (${cause?.code ?? name}).`);
  }
}

/** GitHub gives a rate limit as 403 or 429, and asks for a minute's silence where it names no wait. */
function waitAfter({ status, headers }: Response): number | null {
  const asked = retryAfterMs(headers);
  if (asked === null) return status >= 500 ? 1000 : null;
  return asked <= LONGEST_WAIT_MS ? asked : null;
}

function read<Reply>(shape: z.ZodType<Reply>, reply: string): Reply {
  try {
    return shape.parse(JSON.parse(reply));
  } catch {
    throw new TrackerError("The tracker's reply is not its API's. Check that `url` is the API's base.");
  }
}
