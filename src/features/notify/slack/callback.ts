import { createHmac, timingSafeEqual } from "node:crypto";
import { RungsError } from "../../../api/errors.js";
import type { Callback } from "../../../core/route.js";
import { variable } from "../environment.js";
import { knownTargets } from "../known-targets.js";
import { isSlack } from "../targets.js";
import { answerClick, readClick } from "./click.js";

const WINDOW_SECONDS = 300;

/** Slack wants its answer within three seconds, so nothing here waits for the store. */
export const slackCallback: Callback = {
  name: "slackInteraction",
  path: "/v1/slack/interactions",
  summary: "Take the press of a button from Slack, which signs the request",
  media_type: "application/x-www-form-urlencoded",
  async handle(server, { body, header }) {
    const targets = knownTargets(server);
    if (!targets) throw new RungsError("store_unavailable", "The policy has not been read yet.");
    const [timestamp = "", signature = ""] = [header("x-slack-request-timestamp"), header("x-slack-signature")];
    const isRecent = /^\d+$/.test(timestamp) && Math.abs(Date.now() / 1000 - Number(timestamp)) <= WINDOW_SECONDS;
    const secrets = new Set(targets.filter(isSlack).map(({ slack }) => slack.signing_secret_env));
    const proven = isRecent ? [...secrets].filter((name) => signs(name, `v0:${timestamp}:${body}`, signature)) : [];
    if (proven.length === 0) {
      throw new RungsError("unauthenticated", "This request has no signature of Slack's from the last five minutes.");
    }
    const click = readClick(body);
    if (click) server.later(() => answerClick(server, click, proven));
    return {};
  },
};

function signs(secretName: string, text: string, signature: string): boolean {
  const secret = variable(secretName).value;
  if (!secret) return false;
  const expected = Buffer.from(`v0=${createHmac("sha256", secret).update(text).digest("hex")}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}
