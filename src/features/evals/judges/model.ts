import pLimit from "p-limit";
import type { Json } from "../../../api/common.js";
import type { JudgeDefinition } from "../../../api/eval-definitions.js";
import { pause } from "../../../api/pause.js";
import { type Failure, type Fault, failureOf } from "./failures.js";
import { openPace } from "./pace.js";
import type { Completion, Question, Send, Tokens } from "./protocol.js";
import type { Purse } from "./purse.js";

export type { Question };

type Outcome = { ok: true; value: Json } | ({ ok: false } & Fault);

/** `tokens` and `cost` cover every try, one of unknown fate at its worst case. `cost` is null without a `price`. */
export type Answer = Outcome & { tokens: Tokens; cost: number | null };

export interface Model {
  /** Rejects only when `signal` aborts. The caller checks that `value` fits its schema. */
  ask(question: Question): Promise<Answer>;
}

export interface ModelOptions {
  /** Where `key_env` is read. Default: the process's environment. */
  env?: Record<string, string | undefined> | undefined;
  purse?: Purse;
}

const PROTOCOLS = { anthropic: () => import("./anthropic.js"), openai: () => import("./openai.js") };

/** For the chat template, and what a provider adds to ask for JSON. */
const HIDDEN_TOKENS = 1000;

/** No token is shorter than a byte. */
function worstCase({ system, user, schema }: Question, judge: JudgeDefinition): Tokens {
  return { input: Buffer.byteLength(system + user + JSON.stringify(schema)) + HIDDEN_TOKENS, output: judge.max_tokens };
}

function keyFault(name: string | null, key: string | null): Fault | null {
  if (key === null || /^[!-~]+$/.test(key)) return null;
  return { fault: "missing_key", message: `${name} ${key ? "holds characters that no key has" : "is not set"}.` };
}

function outcomeOf({ text, ending }: Completion, judge: JudgeDefinition): Outcome {
  if (ending === "refused") return { ok: false, fault: ending, message: "The model refused to answer." };
  if (ending === "cut_off") {
    return { ok: false, fault: ending, message: `The reply was cut off. \`max_tokens\` is ${judge.max_tokens}.` };
  }
  try {
    return { ok: true, value: JSON.parse(text) };
  } catch {
    return { ok: false, fault: "malformed", message: "The model's answer is not JSON." };
  }
}

/** One model, within its limits. Once it is found not to work, it gives that fault at once: open one for each run. */
export function openModel(judge: JudgeDefinition, { env = process.env, purse }: ModelOptions = {}): Model {
  const key = judge.key_env === null ? null : (env[judge.key_env] ?? "").trim();
  const inSlot = pLimit(judge.concurrency);
  const pace = openPace(judge.per_minute);
  const halt = new AbortController();
  let halted = keyFault(judge.key_env, key);
  let loaded: Promise<Send> | undefined;
  let [answered, failedInRow] = [false, 0];

  const priceOf = ({ input, output }: Tokens) =>
    judge.price && (input * judge.price.input + output * judge.price.output) / 1e6;

  async function attempt(send: Send, question: Question): Promise<Completion | Failure> {
    const late = AbortSignal.timeout(judge.timeout_ms);
    try {
      const completion = await send(question, AbortSignal.any(question.signal ? [late, question.signal] : [late]));
      const message = `The reply is not that of an ${judge.provider} endpoint. Check \`url\`.`;
      return completion ?? { fault: "rejected", message, next: "skip", billable: true };
    } catch (error) {
      if (!late.aborted) return failureOf(error, key);
      return { fault: "timeout", message: `No reply within ${judge.timeout_ms} ms.`, next: "retry", billable: true };
    }
  }

  function giveUp({ fault, message, next }: Failure): Outcome {
    // A model that has answered before rejects a question for what is in it.
    if (next === "retry" || !answered) failedInRow += 1;
    // More than one blip can fail, which takes all the requests under way.
    if (next === "stop" || failedInRow >= judge.concurrency + 4) {
      halted ??= { fault, message };
      halt.abort();
    }
    return { ok: false, fault, message };
  }

  async function persist(question: Question, used: Tokens): Promise<Outcome> {
    const worst = worstCase(question, judge);
    const woken = AbortSignal.any(question.signal ? [halt.signal, question.signal] : [halt.signal]);
    for (let tries = 0; ; ) {
      question.signal?.throwIfAborted();
      if (halted) return { ok: false, ...halted };
      loaded ??= PROTOCOLS[judge.provider]().then(({ protocol }) => protocol(judge, key));
      const send = await loaded;
      const settle = await purse?.reserve(priceOf(worst) ?? 0);
      if (settle === null) return { ok: false, fault: "budget", message: "The cycle's `budget` covers no more." };
      await pace.turn(woken);
      if (woken.aborted) {
        settle?.(0);
        continue;
      }
      const result = await attempt(send, question);
      const tokens = "text" in result ? (result.tokens ?? worst) : result.billable ? worst : { input: 0, output: 0 };
      settle?.(priceOf(tokens) ?? 0);
      used.input += tokens.input;
      used.output += tokens.output;
      if ("text" in result) {
        [answered, failedInRow] = [true, 0];
        return outcomeOf(result, judge);
      }
      question.signal?.throwIfAborted();
      if (result.wait_ms) pace.holdBack(result.wait_ms);
      if (result.next !== "retry" || tries === judge.retries) return giveUp(result);
      if (!result.wait_ms) await pause(Math.min(500 * 2 ** tries, 8000) * (1 - Math.random() / 4), woken);
      tries += 1;
    }
  }

  return {
    async ask(question) {
      const tokens = { input: 0, output: 0 };
      const outcome = await inSlot(() => persist(question, tokens));
      return { ...outcome, tokens, cost: priceOf(tokens) };
    },
  };
}
