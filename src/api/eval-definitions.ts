import type { JsonObject } from "./common.js";

/** The policy's `judges` and `evals`, with every default filled in. The ledger stores this shape. */

/** A model that Rungs may call. */
export interface JudgeDefinition {
  name: string;
  /** `openai` is any endpoint that speaks Chat Completions. */
  provider: "anthropic" | "openai";
  model: string;
  family: string;
  /** Null for the provider's own. */
  url: string | null;
  /** The variable that holds the key. Null for an endpoint that needs none. */
  key_env: string | null;
  concurrency: number;
  /** Requests a minute. */
  per_minute: number | null;
  timeout_ms: number;
  retries: number;
  max_tokens: number;
  /** Money for a million tokens. */
  price: { input: number; output: number } | null;
}

/** A mechanical test of one item. `field` is a dotted path. */
export type ItemCheck = { name: string } & (
  | { kind: "schema"; schema: JsonObject }
  | { kind: "phrases"; phrases: string[]; field: string | null }
  | { kind: "expr"; expr: string }
  | { kind: "command"; command: string[]; timeout_ms: number }
  | { kind: "url"; url: string; timeout_ms: number }
  /** A score that came with a call's outcome. */
  | { kind: "reported" }
);

/** A question for the panel. An item passes it at `pass` or above. */
export type Dial = { name: string; pass: number } & (
  | { kind: "rubric"; rubric: string; scale: number }
  /** The share of the item's claims that its field `sources` supports, from 0 to 1. */
  | { kind: "groundedness"; sources: string; rubric: string | null }
);

/** What a scorer must show, against people's labels, for each step up. */
export interface TrustBar {
  /** The 95% interval of Cohen's kappa must lie at or above this. */
  kappa: number;
  cycles: number;
  recall: number;
  /** Verdicts become outcomes only while the 95% interval of the false-pass rate lies at or below this. */
  false_pass: number;
}

export interface EvalDefinition {
  name: string;
  agent: string;
  action: string;
  /** Which part of a call is the item. `call` is `{tool, args, context, output}`. */
  item: "args" | "output" | "call";
  /** The field that judges read. Null shows them the whole item, less `hide`. */
  text: string | null;
  /** Fields that judges and labellers never see, at any depth. */
  hide: string[];
  /** The model that writes the items. */
  generator: string | null;
  checks: ItemCheck[];
  dials: Dial[];
  panel: JudgeDefinition[];
  sample: { size: number; by: string | null; seed: string | null };
  /** How many of the sample go to people in each cycle. */
  label: number;
  /** The most that one cycle may spend. */
  budget: number | null;
  /** Whether a server scores each cycle once it has ended. */
  schedule: boolean;
  trust: TrustBar;
  known_failures: { name: string; item: JsonObject; fails: string[] }[];
}
