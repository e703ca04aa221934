/** Who trained a model, by a part of its name. A distilled model goes with the first that matches. */
const FAMILIES: [family: string, pattern: RegExp][] = [
  ["anthropic", /claude|anthropic/],
  ["deepseek", /deepseek/],
  ["openai", /gpt|codex|(^|[/:])o\d/],
  ["google", /gemini|gemma/],
  ["meta", /(?<!o)llama/],
  ["mistral", /(mi[sx]|mini|code|dev|magi)s?tral/],
  ["alibaba", /qwen|qwq/],
  ["xai", /grok/],
  ["cohere", /command-[ar]/],
  ["microsoft", /(^|[/:])phi/],
  ["moonshot", /kimi/],
  ["amazon", /(^|[/:.])nova/],
];

export function familyOf(model: string): string | undefined {
  return FAMILIES.find(([, pattern]) => pattern.test(model.toLowerCase()))?.[0];
}
