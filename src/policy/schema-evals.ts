import * as z from "zod";
import {
  amount,
  count,
  duration,
  type Fields,
  flag,
  name,
  share,
  text,
  type Value,
  webAddress,
  word,
} from "./schema-values.js";

/** Without the prefix, whoever writes the policy could have a server send its other secrets to a judge's `url`. */
function judgeVariable(): Value<string> {
  return {
    schema: z.string().regex(/^RUNGS_JUDGE_[A-Z0-9_]{1,100}$/),
    expected: "the name of an environment variable that begins RUNGS_JUDGE_, in capitals",
    fix: () => "Keep the key itself out of the policy: set it in the environment, and name it here.",
  };
}

/** The keys under `judges`, `evals`, a bar's `scores` and an action's `known_failures`. Inferred, as the layout is. */
export function evalsLayout() {
  const [label, prose] = [name(), text()];
  return {
    judge: {
      provider: {
        value: word(["anthropic", "openai"]),
        required: "anthropic (or openai)",
        description: "The protocol. `openai` is any endpoint that speaks Chat Completions.",
      },
      model: { value: label, required: "claude-sonnet-4-5", description: "The model's name at that endpoint." },
      family: { value: label, description: "Who trained it. Default: read from the model's name." },
      url: {
        value: webAddress(),
        description: "The base URL, as the provider's SDK takes it. Default: the provider's.",
      },
      key_env: {
        value: judgeVariable(),
        description:
          "The variable that holds the key. Default: ANTHROPIC_API_KEY or OPENAI_API_KEY, or with `url` no key.",
      },
      concurrency: { value: count(1, 256), fallback: 4, description: "The most requests under way at once." },
      per_minute: { value: count(1, 1_000_000), description: "The most requests in a minute." },
      timeout: {
        value: duration(1, 600_000),
        fallback: "60s",
        description: "How long to wait for one reply, at most `10m`.",
      },
      retries: { value: count(0, 10), fallback: 3, description: "Further tries after a 429, a 5xx or a time-out." },
      max_tokens: { value: count(16, 128_000), fallback: 2000, description: "The longest reply." },
      price: {
        description: "Money for a million tokens, in any one currency, which `budget` and a cycle's cost need.",
      },
    },
    price: {
      input: { value: amount(), required: "3", description: "For a million tokens sent." },
      output: { value: amount(), required: "15", description: "For a million tokens received." },
    },
    eval: {
      agent: { value: label, required: "newsroom", description: "The agent whose work is scored." },
      action: {
        value: label,
        required: "article.publish",
        description: "The action whose bar has the thresholds, and whose rung it feeds.",
      },
      item: {
        value: word(["args", "output", "call"]),
        fallback: "args",
        description: "Which part of a call in the ledger is the item. `call` has tool, args, context and output.",
      },
      text: { value: label, description: "The field that judges read. Default: the whole item." },
      hide: {
        value: label,
        list: true,
        description:
          "Fields that judges and labellers never see, at any depth. Default: agent, author, generator, model, version.",
      },
      generator: {
        value: label,
        description: "The model that writes the items, for a warning if its family judges them.",
      },
      checks: { description: "Mechanical tests of every item, by name." },
      dials: { description: "What the panel scores a sample on, by name." },
      panel: {
        value: label,
        list: true,
        description: "Up to 7 names under `judges`, of two families or more. Default: all.",
      },
      sample: { description: "Which items the panel scores." },
      label: { value: count(0, 200), fallback: 20, description: "How many of the sample go to people in each cycle." },
      budget: {
        value: amount(),
        description: "The most that one cycle may spend on judges. Each then needs a `price`.",
      },
      schedule: { value: flag(), fallback: false, description: "A server scores each cycle once it has ended." },
      trust: { description: "What a check or a dial must show before it counts, and again before it blocks." },
      known_failures: {
        list: true,
        description: "Up to 200 bad items that are scored again in each cycle, to measure recall.",
      },
    },
    item_check: {
      schema: { description: "A JSON Schema that the item must fit." },
      phrases: {
        value: label,
        list: true,
        description: "Phrases that must not appear, as whole words in any letter case.",
      },
      field: { value: label, description: "Where to look for `phrases`. Default: all the item's text." },
      expr: { value: prose, description: "CEL over `item` that must be true." },
      command: {
        value: prose,
        list: true,
        description:
          "A program and its arguments. It reads the item on stdin, and exits 0 to pass or 1 to fail it. Anything else is no score.",
      },
      url: {
        value: webAddress(),
        description:
          'Gets a POST of the item, and must answer 2xx with {"pass": true} or {"pass": false}. Anything else is no score.',
      },
      timeout: {
        value: duration(1, 300_000),
        fallback: "5s",
        description: "How long to wait for `command` or `url`, at most `5m`.",
      },
    },
    dial: {
      rubric: { value: prose, description: "What the judges are asked, with what the lowest and highest scores mean." },
      scale: { value: count(2, 10), fallback: 5, description: "Scores run from 1 to this." },
      sources: {
        value: label,
        description:
          "The field with the sources. The score is the share of claims they support, and `rubric` is optional.",
      },
      pass: {
        value: amount(),
        description: "The least score that passes. Default: 80% of `scale` rounded up, or 1 with `sources`.",
      },
    },
    sample: {
      size: { value: count(1, 1000), fallback: 50, description: "How many items." },
      by: {
        value: label,
        description: "A field whose values each get their share of the sample, and at least one item.",
      },
      seed: {
        value: label,
        description: "Fixes the draw. Default: a secret of the ledger, so that no agent can foresee the sample.",
      },
    },
    trust: {
      kappa: {
        value: share(0.2, 0.95),
        fallback: 0.6,
        description: "The interval of kappa must lie at or above this.",
      },
      cycles: { value: count(2, 100), fallback: 2, description: "Cycles with labels that each step up takes." },
      recall: {
        value: share(0.5, 1),
        fallback: 0.9,
        description: "The share of its known failures that it must catch.",
      },
      false_pass: {
        value: share(0.01, 0.5),
        fallback: 0.3,
        description: "Verdicts become outcomes only while the interval of the false-pass rate lies at or below this.",
      },
    },
    bad_item: {
      name: { value: label, required: "invented-quote", description: "Unique within the list." },
      item: { required: "{ body: ... }", description: "The item." },
      fails: {
        value: label,
        list: true,
        required: "[groundedness]",
        description: "The checks and dials that must fail it.",
      },
    },
    bad_call: {
      name: { value: label, required: "above-the-total", description: "Unique within the list." },
      tool: { value: label, description: "The tool that it calls. Default: the first of the action's `tools`." },
      args: { required: "{ amount: 900 }", description: "The call's arguments." },
      context: { description: "The call's context." },
    },
    threshold: {
      mean: { value: amount(), description: "The least mean score." },
      share: { value: share(0, 1), description: "The least share of items that pass." },
      count: { value: count(0, 1_000_000), description: "The most items that fail." },
    },
  } satisfies Record<string, Fields>;
}
