import { isoTime } from "../../core/input.js";
import { signedHeaders } from "../../formats/standard-webhooks.js";
import type { Webhook } from "../../policy/policy.js";
import { webhookKey, webhookUrl } from "./environment.js";
import type { Notice } from "./notice.js";
import { post } from "./post.js";
import type { Attempt } from "./retry.js";
import type { OutboxRow } from "./tables.js";

/** Sends one Standard Webhooks message. Without a notice, it is a test. */
export async function sendWebhook(webhook: Webhook, row: OutboxRow, notice: Notice | null): Promise<Attempt> {
  const url = webhookUrl(webhook);
  if (url.fault !== undefined) return { result: "failed", error: url.fault };
  const secrets = webhook.secret_env.map(webhookKey);
  // One is enough: during a rotation, a server may not have been given the other yet.
  const keys = secrets.flatMap(({ value }) => (value ? [value] : []));
  if (keys.length === 0) return { result: "failed", error: secrets.map(({ fault }) => fault).join(" ") };

  const data = { target: row.target, ...(notice && { agent: notice.agent, owner: notice.owner, ...notice.data }) };
  const body = JSON.stringify({ type: row.type, timestamp: isoTime(row.queued_at), data });
  return post(url.value, signedHeaders(keys, row.id, body), body);
}
