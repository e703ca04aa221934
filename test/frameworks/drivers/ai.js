import { generateText, stepCountIs, streamText, tool } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** Makes the calls of each turn, and then answers in text. */
export function scriptedModel(turns, finish = "tool-calls") {
  const left = [...turns];
  const next = () => {
    const content = (left.shift() ?? []).map(({ id, name = "issue_refund", args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(args),
    }));
    return { content, finishReason: { unified: content.length > 0 ? finish : "stop" }, usage, warnings: [] };
  };
  return new MockLanguageModelV4({
    doGenerate: async () => next(),
    doStream: async () => {
      const { content, finishReason } = next();
      return { stream: convertArrayToReadableStream([...content, { type: "finish", finishReason, usage }]) };
    },
  });
}

export function toldTo(model) {
  const prompt = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1)?.prompt ?? [];
  return prompt
    .flatMap(({ role, content }) => (role === "tool" ? content : []))
    .map(({ output: { type, value, reason } }) => ({
      text: typeof value === "string" ? value : JSON.stringify(value ?? reason),
      error: type.startsWith("error") || type === "execution-denied",
    }));
}

const driver =
  (generate) =>
  async ({ gateTools }, { agent, options, schema, execute, turns = [], saved, reject, signal }) => {
    const messages = saved ? JSON.parse(saved) : [{ role: "user", content: "Refund it." }];
    if (saved) {
      const requests = messages.findLast(({ role }) => role === "assistant").content.filter((part) => part.approvalId);
      const answer = { type: "tool-approval-response", approved: !reject, reason: reject };
      messages.push({ role: "tool", content: requests.map(({ approvalId }) => ({ ...answer, approvalId })) });
    }
    const model = scriptedModel(turns);
    const tools = {
      issue_refund: tool({ inputSchema: schema, execute: (args, given) => execute(args, given.abortSignal) }),
    };
    const settings = { model, messages, stopWhen: stepCountIs(9), abortSignal: signal };
    const result = await generate({ ...settings, ...gateTools(agent, tools, options) });
    const paused = (await result.content).some(({ type }) => type === "tool-approval-request");
    return { paused, told: toldTo(model), saved: JSON.stringify([...messages, ...(await result.responseMessages)]) };
  };

export const generating = driver(generateText);
export const streaming = driver(streamText);
