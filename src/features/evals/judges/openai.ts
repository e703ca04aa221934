import { OpenAI } from "openai";
import * as z from "zod";
import type { Protocol } from "./protocol.js";
import { sealedClient } from "./transport.js";

const count = z.int().nonnegative();
const completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullable().catch(null),
});

/** OpenAI's reasoning models reject `max_tokens`, and Ollama ignores `max_completion_tokens`. */
export function lengthField(baseURL: string) {
  return /\.openai(\.azure)?\.com$/.test(new URL(baseURL).hostname) ? "max_completion_tokens" : "max_tokens";
}

export const protocol: Protocol = (judge, key) => {
  const baseURL = judge.url ?? "https://api.openai.com/v1";
  const client = new OpenAI({
    ...sealedClient(key === null ? {} : { authorization: `Bearer ${key}` }),
    baseURL,
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
  });
  return async ({ system, user, schema }, signal) => {
    const reply = await client.chat.completions.create(
      {
        model: judge.model,
        [lengthField(baseURL)]: judge.max_tokens,
        messages: [
          { role: "system", content: system },
          { role: "user", content: user },
        ],
        response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
      },
      { signal },
    );
    const { data } = completion.safeParse(reply);
    const choice = data?.choices[0];
    if (!data || !choice) return null;
    const refused = choice.message.refusal || choice.finish_reason === "content_filter";
    return {
      text: choice.message.content ?? "",
      ending: refused ? "refused" : choice.finish_reason === "length" ? "cut_off" : "complete",
      tokens: data.usage && { input: data.usage.prompt_tokens, output: data.usage.completion_tokens },
    };
  };
};
