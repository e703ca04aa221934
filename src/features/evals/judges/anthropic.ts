import { Anthropic } from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import * as z from "zod";
import type { Completion, Protocol } from "./protocol.js";
import { sealedClient } from "./transport.js";

const count = z.int().nonnegative();
const message = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: z.object({ input_tokens: count, output_tokens: count }).nullable().catch(null),
});

const ENDINGS = new Map<unknown, Completion["ending"]>([
  ["refusal", "refused"],
  ["max_tokens", "cut_off"],
  ["model_context_window_exceeded", "cut_off"],
]);

export const protocol: Protocol = (judge, key) => {
  const client = new Anthropic({
    ...sealedClient({ "anthropic-version": "2023-06-01", ...(key === null ? {} : { "x-api-key": key }) }),
    baseURL: judge.url ?? "https://api.anthropic.com",
    webhookKey: null,
    openTelemetry: false,
  });
  return async ({ system, user, schema }, signal) => {
    const reply = await client.messages.create(
      {
        model: judge.model,
        max_tokens: judge.max_tokens,
        system,
        messages: [{ role: "user", content: user }],
        output_config: { format: { type: "json_schema", schema: transformJSONSchema(schema) } },
      },
      { signal },
    );
    const { data } = message.safeParse(reply);
    if (!data) return null;
    return {
      text: data.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
      ending: ENDINGS.get(data.stop_reason) ?? "complete",
      tokens: data.usage && { input: data.usage.input_tokens, output: data.usage.output_tokens },
    };
  };
};
