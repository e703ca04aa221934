import { RUNGS } from "../api/common.js";
import { NOTIFY_EVENTS } from "../api/notifications.js";
import { formatDuration } from "./duration.js";
import { DEFAULT_K, DEFAULT_TIMES, DENIALS_IN_A_ROW } from "./policy.js";
import { evalsLayout } from "./schema-evals.js";
import { notifyVariable, slackChannel } from "./schema-notify.js";
import {
  amount,
  count,
  duration,
  type Fields,
  flag,
  name,
  optional,
  period,
  share,
  text,
  webAddress,
  word,
} from "./schema-values.js";

export type Layout = ReturnType<typeof buildLayout>;

let built: Layout | undefined;

/** Every key of rungs.yaml. The loader and the published JSON Schema both come from this. */
export function layout(): Layout {
  built ??= buildLayout();
  return built;
}

// The return type is left to inference: it is the table itself.
function buildLayout() {
  const rung = word(RUNGS);
  const people = count(1, 10);
  const rate = share(0.5, 0.9999);
  const [span, positiveSpan] = [duration(0), duration(1)];
  const [label, expression, variable] = [name(), text(), notifyVariable()];
  return {
    ...evalsLayout(),
    file: {
      version: {
        value: { ...count(1, 1), expected: "1", fix: () => "Write version: 1, or upgrade Rungs." },
        fallback: 1,
        description: "The format of this file.",
      },
      bars: { description: "Criteria for promotion and demotion, by name. An action that names none takes `default`." },
      retention: {
        value: positiveSpan,
        description:
          "How long the arguments, outputs and reasons of a finished call are kept. Default: until they are erased.",
      },
      agents: { required: "{ support: { actions: ... } }", description: "The agents, by name." },
      notify: { list: true, description: "Webhooks and Slack channels that a server tells of what needs a person." },
      board: { description: "Defences of `rungs board` against a coached test." },
      judges: { description: "The models that evals may call, by name." },
      evals: { description: "How the real job is scored, cycle after cycle, by name. An action has at most one." },
    },
    board: {
      holdout: { description: "Verdicts rest on a secret share of the tasks, drawn with RUNGS_HOLDOUT_KEY." },
      signed_evaluator: {
        value: flag(),
        fallback: false,
        description: "A recorded result counts only once its tasks, scoring and rubric are signed.",
      },
    },
    holdout: {
      share: { value: share(0.01, 1), fallback: 0.3, description: "The chance that a task is in the holdout." },
      period: { value: duration(1), fallback: "4w", description: "How long one draw lasts." },
      keep: {
        value: share(0, 0.95),
        fallback: 0.5,
        description: "The share of tasks that stay as they were when a period ends.",
      },
    },
    bar: {
      success: {
        value: rate,
        description:
          "The true success rate needed to reach each rung, as a map, or one rate for all. Never lower for a higher rung.",
      },
      confidence: {
        value: rate,
        fallback: 0.95,
        description: "An action no better than `success` passes with a chance of at most 1 minus this.",
      },
      cycles: {
        value: count(0, 10_000),
        fallback: 2,
        description: "Finished rounds of the job that a promotion needs.",
      },
      cycle: {
        value: word(["day", "week", "labelled"]),
        fallback: "day",
        description: "What one round of the job is.",
      },
      unit: { value: word(["run", "decision"]), fallback: "run", description: "What counts once as evidence." },
      settle: {
        value: span,
        fallback: "24h",
        description: "How long errors take to surface. A good unit counts after this.",
      },
      min_review: {
        value: span,
        fallback: "2s",
        description: "A quicker approval releases the call but is not evidence.",
      },
      false_alarm: {
        value: count(10, 10_000_000),
        fallback: 1000,
        description: "Judged units between false demotions, on average, for an action exactly at its bar.",
      },
      due: { value: positiveSpan, fallback: "7d", description: "How long an audit may wait for its judgment." },
      coverage: {
        value: share(0, 1),
        fallback: 0.8,
        description: "The share of due audits that must be judged, or the action is demoted.",
      },
      incidents: {
        value: count(1, 10_000_000),
        fallback: 3,
        description: "The fewest incidents in one cycle that can demote.",
      },
      stale: { value: span, fallback: "30d", description: "Flags an action parked at assisted for this long." },
      evals: { description: "A promotion also needs a fresh `promote` from `rungs board --record`." },
      scores: { description: "Thresholds for each cycle, by the name of a check or a dial. A miss holds promotion." },
    },
    evals: {
      k: {
        value: count(1, 10_000),
        fallback: DEFAULT_K,
        description: "The trials that each task must have, and pass.",
      },
      lower_bound: {
        value: share(0.01, 0.9999),
        description: "Instead of every trial passing, the 95% interval of pass^k must lie at or above this.",
      },
      ungated: {
        value: { ...count(0, 0), expected: "0", fix: () => "The board never promotes with an ungated call." },
        description: "0 asks that ungated calls were measured. Without it, reliability alone can meet the bar.",
      },
      max_age: { value: positiveSpan, fallback: "30d", description: "A result is stale after this long." },
    },
    success: {
      advisory: { value: rate, fallback: 0.8, description: "The rate needed to reach advisory." },
      assisted: { value: rate, fallback: 0.9, description: "The rate needed to reach assisted." },
      autonomous: { value: rate, fallback: 0.95, description: "The rate needed to reach autonomous." },
    },
    agent: {
      owner: { value: optional(text()), description: "Who answers for this agent." },
      acceptance: {
        value: optional(text()),
        description:
          "What a run must achieve to be accepted. The scorecard accepts only runs that began under one. Changing it starts no new attempt.",
      },
      mode: {
        value: word(["enforce", "observe"]),
        fallback: "enforce",
        description: "`observe` records each verdict but enforces only a stop.",
      },
      unmatched: {
        value: word(["deny", "hold"]),
        fallback: "deny",
        description: "What happens to a call that matches no action.",
      },
      inferred_reviews: {
        value: flag(),
        fallback: false,
        description: "Whether answers at the agent's own prompt, which its hook reports, count as evidence.",
      },
      denials_in_a_row: {
        value: count(1, 20),
        fallback: DENIALS_IN_A_ROW,
        description: "After this many denials in a row, the rest of a run's writes go to a person.",
      },
      depends_on: {
        value: label,
        list: true,
        description: "What the agent relies on, such as `model:gpt-4o`, for `rungs demote --depends-on`.",
      },
      ratchet: { list: true, description: "Narrows the rest of a run once an action has run." },
      actions: { description: "Classes of tool calls, by name. The first in the file that matches a call wins." },
    },
    ratchet: {
      after: {
        value: label,
        required: "customer.read_card",
        description: "The action that sets it off. With neither `deny` nor `hold`, every later write goes to a person.",
      },
      deny: { value: label, list: true, description: "Actions denied for the rest of the run." },
      hold: { value: label, list: true, description: "Actions that wait for a person for the rest of the run." },
    },
    action: {
      tools: {
        value: label,
        list: true,
        required: "[issue_refund]",
        description: "Tool names, in exact letter case. `*` stands for any text.",
      },
      when: {
        value: expression,
        description:
          "CEL over tool, args and context. The action covers a call only if this is true. If it errors, the call is denied and no later action is tried.",
      },
      commands: {
        value: expression,
        list: true,
        description:
          "Patterns for each command of the shell line in args.command. One that starts with `!` is an exception.",
      },
      paths: {
        value: expression,
        list: true,
        description: "Patterns for files. The action covers a call only if one in context.paths matches.",
      },
      effect: {
        value: word(["read", "reversible", "irreversible"]),
        required: "irreversible (or reversible, or read)",
        description: "What a call does to the world. A read starts autonomous.",
      },
      start: { value: rung, description: "The rung of a new action. Default: autonomous for a read, else shadow." },
      floor: {
        value: rung,
        fallback: "advisory",
        description: "Automatic demotion stops here. It never raises an action.",
      },
      ceiling: {
        value: rung,
        fallback: "autonomous",
        description:
          "The highest rung. Lowering it demotes. It caps `new_version` and the defaults of `start` and `floor`. Writing either of those two above it is an error.",
      },
      skip: {
        value: word(["advisory", "assisted"]),
        list: true,
        description: "Rungs to pass over, but not the `ceiling` or a written `start`.",
      },
      new_version: {
        value: rung,
        description: "The highest rung that a new version inherits. Default: autonomous for a read, else assisted.",
      },
      bar: { value: label, fallback: "default", description: "The name of a bar under `bars`." },
      promotion: {
        value: word(["signoff", "auto"]),
        fallback: "signoff",
        description: "Whether an earned promotion waits for a signature.",
      },
      audit: {
        value: share(0, 1),
        description: "The share of unreviewed units picked for judging. Default: 1 in shadow, 0 for a read, else 0.1.",
      },
      scope: { value: expression, description: "CEL. A call for which this is not true is denied, on every rung." },
      approve_if: { value: expression, description: "CEL. A call for which this is true waits for a person." },
      limits: { list: true, description: "Caps on the number of calls, or on a sum over them." },
      checks: { list: true, description: "Tests that a call must pass at assisted and autonomous." },
      known_failures: {
        list: true,
        description: "Bad calls. It cannot reach autonomous until `checks` catch them all.",
      },
      veto: {
        value: optional(positiveSpan),
        description: "At assisted, a held call proceeds after this long unless it is stopped.",
      },
      expires: {
        value: positiveSpan,
        fallback: formatDuration(DEFAULT_TIMES.expires_ms),
        description: "An unanswered hold is denied after this long.",
      },
      approval_ttl: {
        value: positiveSpan,
        fallback: formatDuration(DEFAULT_TIMES.approval_ttl_ms),
        description: "An approval that is not claimed lapses after this long.",
      },
      result_timeout: {
        value: positiveSpan,
        fallback: formatDuration(DEFAULT_TIMES.result_timeout_ms),
        description: "A released call with no result is unknown after this long.",
      },
      idempotent: {
        value: flag(),
        fallback: false,
        description: "Whether a call with an unknown outcome is safe to repeat.",
      },
      failed_if: {
        value: expression,
        description: "CEL that can also read output. A result for which this is true is bad.",
      },
      redact: {
        value: label,
        list: true,
        description: "Fields to mask. A bare name matches at any depth, and a dotted path from the top. No patterns.",
      },
      rollback: { value: optional(text()), description: "How a person undoes a call." },
      depends_on: { value: label, list: true, description: "What this action relies on, besides what its agent does." },
      approvers: {
        value: people,
        description: "Who must approve a hold: a number of people, or `count` and `names`. Default: any one reviewer.",
      },
      signers: {
        value: people,
        description: "Who must sign a promotion: a number of people, or `count` and `names`. Default: any one admin.",
      },
      canaries: { description: "Known-bad calls, planted among the holds to test reviewers. They can never run." },
    },
    canaries: {
      share: { value: share(0.001, 1), fallback: 0.02, description: "The chance that a hold is followed by a canary." },
      faults: {
        list: true,
        required: "[{ why: Ten times what is owed, set: { amount: args.amount * 10 } }]",
        description: "From 1 to 20 ways to spoil a copy of an earlier call.",
      },
    },
    fault: {
      why: {
        value: text(),
        required: "Ten times what is owed",
        description: "What is wrong with it. The reviewer is told once they answer.",
      },
      set: {
        required: "{ amount: args.amount * 10 }",
        description:
          "The arguments to change, by name or dotted path, each with CEL over the earlier call. None may be redacted.",
      },
      bad_if: {
        value: expression,
        description: "CEL. It must be true of the canary, and false of an edit that mends it.",
      },
    },
    quorum: {
      count: { value: people, fallback: 1, description: "How many different people." },
      names: { value: label, list: true, description: "The only people who count, by the names of their tokens." },
    },
    limit: {
      sum: {
        value: expression,
        description:
          "CEL for the amount of one call. Without it, calls are counted. An amount that is negative or not a number denies the call.",
      },
      max: { value: amount(), required: "100", description: "The most that is allowed." },
      per: { value: period(), required: "24h (or run)", description: "A rolling window, or `run`." },
    },
    check: {
      name: {
        value: label,
        required: "within-total",
        description: "Shown with each decision. Unique within the action.",
      },
      expr: { value: expression, description: "CEL that must be true." },
      url: {
        value: webAddress(),
        description: 'Gets a POST of the call, and must answer 2xx with {"pass": true} or {"pass": false}.',
      },
      timeout: {
        value: duration(1, 300_000),
        fallback: "5s",
        description: "How long to wait for `url`, at most `5m`.",
      },
    },
    target: {
      name: { value: label, required: "on-call", description: "Unique among the targets." },
      events: { value: word(NOTIFY_EVENTS), list: true, description: "What it is told of. Default: all of these." },
      agents: {
        value: label,
        list: true,
        description: "The only agents that it is told of, and may answer for. Default: all.",
      },
      webhook: { description: "Sends signed Standard Webhooks." },
      slack: { description: "Posts in a Slack channel." },
    },
    webhook: {
      url: { value: webAddress(), description: "Where to POST. It is stored in the ledger for ever." },
      url_env: { value: variable, description: "The variable that holds the URL, for one that is a secret." },
      secret_env: {
        value: variable,
        list: true,
        required: "RUNGS_NOTIFY_WEBHOOK_SECRET",
        description: "The variables that hold whsec_ secrets. Each signs every message.",
      },
    },
    slack: {
      channel: { value: slackChannel(), required: "C0123ABCD", description: "The channel's ID, such as `C0123ABCD`." },
      token_env: {
        value: variable,
        fallback: "RUNGS_NOTIFY_SLACK_TOKEN",
        description: "The variable that holds the bot token.",
      },
      signing_secret_env: {
        value: variable,
        fallback: "RUNGS_NOTIFY_SLACK_SIGNING_SECRET",
        description: "The variable that holds the app's signing secret.",
      },
      reviewers: {
        description:
          "Who may press the buttons: each Slack user ID, with that reviewer's name, as in `{ U0123ABCD: lead }`.",
      },
    },
  } satisfies Record<string, Fields>;
}
