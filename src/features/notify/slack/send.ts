import * as z from "zod";
import { slackApi, variable } from "../environment.js";
import type { Notice } from "../notice.js";
import { post } from "../post.js";
import type { Attempt } from "../retry.js";
import { askedWaitMs } from "../retry.js";
import type { Posted } from "../tables.js";
import type { SlackTarget } from "../targets.js";
import { slackMessage } from "./messages.js";

/** Every other error of Slack's needs a person to change something. */
const PASSING = [
  "ratelimited",
  "rate_limited",
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
];

const AS_WRITTEN = { parse: "none", link_names: false };
const NO_MARKUP = { mrkdwn: false, unfurl_links: false, unfurl_media: false };

const reply = z.union([
  z.object({ ok: z.literal(true), channel: z.string().max(100), ts: z.string().max(100) }),
  z.object({ ok: z.literal(false), error: z.string().regex(/^\w{1,100}$/) }),
]);

/** Posts a message, or brings the one already `posted` up to date. */
export async function sendToSlack(target: SlackTarget, posted: Posted | null, notice: Notice | null): Promise<Attempt> {
  const [api, token] = [slackApi(), variable(target.slack.token_env)];
  const fault = api.fault ?? token.fault;
  if (fault !== undefined) return { result: "failed", error: fault };
  const waits = (notice?.type === "decision.held" || notice?.type === "promotion.ready") && !notice.moot;
  const place = posted ?? { channel: target.slack.channel, ...NO_MARKUP };
  const body = JSON.stringify({ ...place, ...AS_WRITTEN, ...slackMessage(target, notice) });
  const url = `${api.value}${posted ? "chat.update" : "chat.postMessage"}`;

  return post(url, { authorization: `Bearer ${token.value}` }, body, async (response) => {
    const answer = reply.safeParse(await response.json().catch(() => null)).data;
    if (!answer) return { result: "failed", error: "The reply was not one of Slack's." };
    if (answer.ok) return { result: "sent", ...(waits && { live: { channel: answer.channel, ts: answer.ts } }) };
    // Someone deleted it, which leaves nothing to update.
    if (posted && answer.error === "message_not_found") return { result: "sent" };
    return {
      result: "failed",
      error: `Slack answered ${answer.error}.`,
      permanent: !PASSING.includes(answer.error),
      retry_after_ms: askedWaitMs(response.headers),
    };
  });
}
