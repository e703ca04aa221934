import * as z from "zod";
import type { Value } from "./schema-values.js";

export const SLACK_USER = /^[UW][A-Z0-9]{2,30}$/;

/** Without the prefix, whoever writes the policy could have the server send out its other secrets. */
export function notifyVariable(): Value<string> {
  return {
    schema: z.string().regex(/^RUNGS_NOTIFY_[A-Z0-9_]{1,100}$/),
    expected: "the name of an environment variable that begins RUNGS_NOTIFY_, in capitals",
    fix: () => "Keep the value itself out of the policy: set it in the server's environment, and name it here.",
  };
}

export function slackChannel(): Value<string> {
  return {
    schema: z.string().regex(/^[CGD][A-Z0-9]{2,30}$/),
    expected: "the ID of a Slack channel",
    fix: () => "Copy it from the foot of the channel's details. It looks like C0123ABCD.",
  };
}
