import type { JudgeDefinition } from "../api/eval-definitions.js";
import { familyOf } from "./families.js";
import type { Problems } from "./problems.js";
import { layout } from "./schema.js";
import { Section } from "./section.js";
import { quoted } from "./wording.js";
import type { Entry } from "./yaml-tree.js";

const OWN_KEYS = { anthropic: "ANTHROPIC_API_KEY", openai: "OPENAI_API_KEY" };

export function readJudge(entry: Entry, problems: Problems): JudgeDefinition {
  const judge = new Section(layout().judge, entry, `judge ${quoted(entry.key)}`, problems);
  const [provider = "openai", model, url = null] = [judge.get("provider"), judge.get("model"), judge.get("url")];
  const family = judge.get("family")?.toLowerCase() ?? familyOf(model ?? "");
  if (model && !family && judge.lacks("family")) {
    const fix = "Add `family`, with who trained it.";
    judge.report("model", { message: `The family of ${quoted(model)} cannot be read from its name`, fix });
  }
  const priced = judge.entry("price");
  const price = priced && new Section(layout().price, priced, "price", problems);
  return {
    name: entry.key,
    provider,
    model: model ?? "",
    family: family ?? entry.key,
    url,
    // A provider's own key goes to that provider alone.
    key_env: judge.get("key_env") ?? (url === null ? OWN_KEYS[provider] : null),
    concurrency: judge.get("concurrency"),
    per_minute: judge.get("per_minute") ?? null,
    timeout_ms: judge.get("timeout"),
    retries: judge.get("retries"),
    max_tokens: judge.get("max_tokens"),
    price: price ? { input: price.get("input") ?? 0, output: price.get("output") ?? 0 } : null,
  };
}
