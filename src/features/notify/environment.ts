import { SECRET_SHAPE, signingKey } from "../../formats/standard-webhooks.js";
import type { NotifyTarget, Webhook } from "../../policy/policy.js";
import { webAddress } from "../../policy/schema-values.js";
import { isSlack } from "./targets.js";

/** It has another prefix than a policy may name, so that no policy can move it. */
const SLACK_API = "RUNGS_SLACK_API_URL";

/** What a variable gives. A `fault` names the variable, and never quotes it. */
export type Setting<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: string };

export function variable(name: string): Setting<string> {
  const value = process.env[name]?.trim();
  return value ? { value } : { fault: `${name} is not set in the server's environment.` };
}

function address(name: string): Setting<string> {
  const setting = variable(name);
  const { schema, expected } = webAddress();
  return setting.fault || schema.safeParse(setting.value).success ? setting : { fault: `${name} must be ${expected}.` };
}

export function webhookUrl(webhook: Webhook): Setting<string> {
  return "url" in webhook ? { value: webhook.url } : address(webhook.url_env);
}

export function webhookKey(name: string): Setting<Buffer> {
  const { value, fault } = variable(name);
  if (fault !== undefined) return { fault };
  const key = signingKey(value);
  return key ? { value: key } : { fault: `${name} must be ${SECRET_SHAPE}.` };
}

/** Ends in a slash. */
export function slackApi(): Setting<string> {
  if (variable(SLACK_API).fault) return { value: "https://slack.com/api/" };
  const setting = address(SLACK_API);
  return setting.fault === undefined ? { value: setting.value.replace(/\/?$/, "/") } : setting;
}

export function faultsOf(target: NotifyTarget): string[] {
  const settings = isSlack(target)
    ? [
        slackApi(),
        variable(target.slack.token_env),
        ...(target.slack.reviewers.length > 0 ? [variable(target.slack.signing_secret_env)] : []),
      ]
    : [webhookUrl(target.webhook), ...target.webhook.secret_env.map(webhookKey)];
  return settings.flatMap(({ fault }) => fault ?? []);
}
