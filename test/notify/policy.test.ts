import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { policyJsonSchema } from "../../src/policy/json-schema.js";
import { parsePolicy } from "../../src/policy/load.js";

const withTargets = (targets) => `agents: { support: {} }\nnotify: [${targets}]`;
const WEBHOOK = "webhook: { url: 'https://example.com', secret_env: RUNGS_NOTIFY_A }";

it("stores nothing for a policy without targets", () => {
  expect(Object.keys(parsePolicy(withTargets("")))).toEqual(["agents"]);
});

it("loads the manual's examples, which the JSON Schema accepts too", () => {
  const manual = readFileSync(new URL("../../docs/notify.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);
  const schema = z.fromJSONSchema(policyJsonSchema());
  expect(examples.map((text) => schema.safeParse(parse(text)).success)).toEqual([true, true]);
  expect(examples.flatMap((text) => parsePolicy(text).notify)).toMatchObject([
    { name: "on-call", agents: null, webhook: { secret_env: ["RUNGS_NOTIFY_ON_CALL_SECRET"] } },
    {
      agents: ["support"],
      events: { length: 9 },
      slack: {
        token_env: "RUNGS_NOTIFY_SLACK_TOKEN",
        reviewers: [{ user: "U0123ABCD", name: "lead" }, { name: "risk" }],
      },
    },
  ]);
});

it.each([
  ["{ name: a, webhook: { url_env: RUNGS_DB, secret_env: RUNGS_NOTIFY_A } }", "begins RUNGS_NOTIFY_"],
  ["{ name: a, webhook: { url: 'https://example.com', secret_env: RUNGS_TOKEN } }", "begins RUNGS_NOTIFY_"],
  ["{ name: a, slack: { channel: C0123, token_env: HOME } }", "begins RUNGS_NOTIFY_"],
  ["{ name: a, slack: { channel: C0123, signing_secret_env: HOME } }", "begins RUNGS_NOTIFY_"],
  ["{ name: a, webhook: { url: 'https://a:b@example.com', secret_env: RUNGS_NOTIFY_A } }", "no user name or password"],
  ["{ name: a, webhook: { url: 'https://example.com' } }", 'Missing key "secret_env"'],
  ["{ name: a, webhook: { url: 'https://example.com', secret_env: [] } }", "secret_env is empty"],
  ["{ name: a, webhook: { secret_env: RUNGS_NOTIFY_A } }", "Neither url nor url_env"],
  ["{ name: a }", "Neither webhook nor slack"],
  [`{ name: a, ${WEBHOOK}, slack: { channel: C0123 } }`, "Both webhook and slack"],
  [`{ name: a, ${WEBHOOK} }, { name: a, ${WEBHOOK} }`, "Two notify targets"],
  [`{ name: a, ${WEBHOOK}, agents: [suport] }`, 'Did you mean "support"?'],
  [`{ name: a, ${WEBHOOK}, agents: [] }`, "agents is empty"],
  [`{ name: a, ${WEBHOOK}, events: [decision.hold] }`, 'Did you mean "decision.held"?'],
  ["{ name: a, slack: { channel: '#approvals' } }", "the ID of a Slack channel"],
  ["{ name: a, slack: { channel: C0123, reviewers: { lead: U0123 } } }", "not the ID of a Slack user"],
  ["{ name: a, slack: { channel: C0123, reviewers: { U0123: } } }", "needs the name of a reviewer"],
])("refuses %s", (targets, message) => {
  expect(() => parsePolicy(withTargets(targets))).toThrow(message);
});
