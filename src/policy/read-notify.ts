import { NOTIFY_EVENTS } from "../api/notifications.js";
import type { AgentPolicy, NotifyTarget, SlackChannel, Webhook } from "./policy.js";
import { type Layout, layout } from "./schema.js";
import { SLACK_USER } from "./schema-notify.js";
import type { Fields } from "./schema-values.js";
import { name } from "./schema-values.js";
import { Section } from "./section.js";
import { quoted } from "./wording.js";

const MAX_TARGETS = 50;

type TargetSection = Section<Layout["target"]>;

export function readNotify(file: Section<Layout["file"]>, agents: readonly AgentPolicy[]): NotifyTarget[] {
  const sections = file.sections("notify", layout().target, "a notify target");
  if (sections.length > MAX_TARGETS) {
    const fix = "Let one target serve several agents.";
    file.report("notify", { message: `notify has more than ${MAX_TARGETS} targets`, fix });
    return [];
  }
  const known = new Set(agents.map((agent) => agent.name));
  const taken = new Set<string>();
  return sections.flatMap((target) => {
    const name = target.get("name") ?? "";
    if (name && taken.has(name))
      target.report("name", { message: `Two notify targets are named ${quoted(name)}`, fix: "Rename one." });
    taken.add(name);
    const audience = {
      name,
      events: target.has("events") ? target.values("events") : [...NOTIFY_EVENTS],
      agents: target.has("agents") ? readAgents(target, known) : null,
    };
    for (const key of ["events", "agents"] as const) {
      if (target.has(key) && target.items(key).length === 0)
        target.report(key, { message: `${key} is empty`, fix: `Name some, or remove the key to get all ${key}.` });
    }
    const destination = readDestination(target);
    return destination ? [{ ...audience, ...destination }] : [];
  });
}

function readAgents(target: TargetSection, known: Set<string>): string[] {
  const listed = target.list("agents");
  for (const { value, offset } of listed.filter(({ value }) => !known.has(value))) {
    target.problems.add(offset, {
      message: `Unknown agent ${quoted(value)} in a notify target`,
      fix: target.problems.suggest(value, known) ?? "Name one of this file's agents.",
    });
  }
  return [...new Set(listed.map(({ value }) => value))];
}

function readDestination(target: TargetSection): { webhook: Webhook } | { slack: SlackChannel } | null {
  requireOneOf(target, "webhook", "slack");
  const [webhook, slack] = [target.entry("webhook"), target.entry("slack")];
  if (webhook) return { webhook: readWebhook(new Section(layout().webhook, webhook, "webhook", target.problems)) };
  return slack ? { slack: readSlack(new Section(layout().slack, slack, "slack", target.problems)) } : null;
}

function readWebhook(webhook: Section<Layout["webhook"]>): Webhook {
  requireOneOf(webhook, "url", "url_env");
  if (webhook.has("secret_env") && webhook.items("secret_env").length === 0)
    webhook.report("secret_env", { message: "secret_env is empty", fix: "Name the variable that holds the secret." });
  const [url = "", url_env] = [webhook.get("url"), webhook.get("url_env")];
  return { ...(url_env ? { url_env } : { url }), secret_env: webhook.values("secret_env") };
}

function readSlack(slack: Section<Layout["slack"]>): SlackChannel {
  const reviewers = slack.named("reviewers").map(({ key, offset, node }) => {
    const reviewer = name().schema.safeParse(node.kind === "scalar" && node.value !== null ? node.text : null).data;
    if (!SLACK_USER.test(key)) {
      const fix = 'Take it from "Copy member ID" in their profile, and write it like U0123ABCD: lead.';
      slack.problems.add(offset, { message: `${quoted(key)} is not the ID of a Slack user`, fix });
    } else if (reviewer === undefined && node.kind !== "broken") {
      slack.problems.add(offset, { message: `${key} needs the name of a reviewer`, fix: `Write ${key}: lead.` });
    }
    return { user: key, name: reviewer ?? "" };
  });
  return {
    channel: slack.get("channel") ?? "",
    token_env: slack.get("token_env"),
    signing_secret_env: slack.get("signing_secret_env"),
    reviewers,
  };
}

function requireOneOf<Shape extends Fields>(
  section: Section<Shape>,
  one: keyof Shape & string,
  other: keyof Shape & string,
): void {
  if (section.has(one) && section.has(other)) {
    section.report(other, { message: `Both ${one} and ${other} are in ${section.title}`, fix: "Keep one of them." });
  } else if (section.lacks(one) && section.lacks(other)) {
    const message = `Neither ${one} nor ${other} is in ${section.title}`;
    section.problems.add(section.offset, { message, fix: "Add one of them." });
  }
}
