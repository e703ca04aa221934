import type { PairsAdded } from "./challenges.js";
import type { Json } from "./common.js";

export interface RunEvalOptions {
  eval: string;
  /** Needed with `file` or `items`. For the ledger, the default is the latest day or week that has ended. */
  cycle?: string;
  /** Default: the version that was used last, a challenger in shadow apart. */
  version?: string;
  /** JSON Lines, with one item on each line. With neither this nor `items`, the cycle's calls are scored. */
  file?: string;
  items?: readonly object[];
  /** The folder that keeps judges' replies, or null for none. Default: RUNGS_EVAL_CACHE, else `.rungs`. */
  cache?: string | null;
  signal?: AbortSignal;
  /** Called for each stage in turn, as its items are scored. */
  onProgress?: (done: number, total: number, stage: "checks" | "judges") => void;
  /** Told why items got no score. Only a message about a judge, which quotes its endpoint, can hold an item's text. */
  onWarning?: (message: string, about: "sample" | "scorer" | "judge") => void;
}

export interface RunChallengeOptions<Input = Json> {
  challenge: string;
  /** What the new version would do, as plain JSON. It must not act. A throw is a loss. Without it, pairs are only scored. */
  challenger?: (input: Input, options: { signal?: AbortSignal }) => unknown;
  /** Inputs with the incumbent's outputs. Default: the `context` and `args` of its calls in the ledger. */
  items?: readonly { input: Input; incumbent: unknown }[];
  /** The most inputs to try. Default: all of `items`, or 1,000 calls. */
  limit?: number;
  /** How many inputs the challenger has at once. Default 4. */
  concurrency?: number;
  /** The folder that keeps judges' replies, or null for none. Default: RUNGS_EVAL_CACHE, else `.rungs`. */
  cache?: string | null;
  signal?: AbortSignal;
  /** Told why an input got no output, or a pair no verdict. */
  onWarning?: (message: string) => void;
}

export interface ChallengeRun extends PairsAdded {
  /** Pairs that the scorers judged in this run. */
  scored: number;
}
