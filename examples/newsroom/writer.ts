import type { Story } from "./wire.js";

export interface Writer {
  model: string;
  write(story: Story, place: number): Promise<string>;
}

const BRIEF = "Write one short paragraph for a calm local paper from these figures. State nothing that they do not.";

/** A hosted model, by whichever key is set. Null with neither. */
export async function hostedWriter(): Promise<Writer | null> {
  const asked = ({ sources }: Story) => [{ role: "user" as const, content: [BRIEF, ...sources].join("\n") }];
  if (process.env.ANTHROPIC_API_KEY) {
    const client = new (await import("@anthropic-ai/sdk")).default();
    const model = "claude-haiku-4-5";
    return {
      model,
      async write(story) {
        const { content } = await client.messages.create({ model, max_tokens: 600, messages: asked(story) });
        return content.map((block) => (block.type === "text" ? block.text : "")).join("");
      },
    };
  }
  if (!process.env.OPENAI_API_KEY) return null;
  const client = new (await import("openai")).default();
  const model = "gpt-4.1-mini";
  return {
    model,
    async write(story) {
      const { choices } = await client.chat.completions.create({ model, messages: asked(story) });
      return choices[0]?.message.content ?? "";
    },
  };
}
