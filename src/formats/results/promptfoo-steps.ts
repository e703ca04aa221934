import * as z from "zod";
import { isJsonObject } from "../../api/json.js";
import type { Draft } from "./reader.js";
import { ChatCall, ChatMessage, contentText, roleOf, Transcript, toolCall } from "./transcript.js";
import { Anything, embedded, Text } from "./values.js";

/** The part of a result that says what was asked and answered. */
export const Exchange = z.object({
  prompt: z.object({ raw: Text, label: Text, display: Text }).nullish(),
  response: z.object({ output: Anything, cached: z.boolean().nullish(), metadata: Anything }).nullish(),
});

const Chat = z.array(ChatMessage).min(1);
const CALL_PARTS = new Set<unknown>(["function", "function_call", "tool_use"]);

export function stepsOf({ prompt, response }: z.output<typeof Exchange>): Pick<Draft, "steps" | "records_calls"> {
  const transcript = new Transcript();
  // Calls within a prompt were written by the test's author, so only its words are kept.
  const chat = Chat.safeParse(embedded(prompt?.raw)).data ?? [{ role: "user", content: prompt?.raw }];
  for (const { role, content } of chat) transcript.say(roleOf(role), contentText(content));

  // An agent's provider lists the calls that it ran. A model's answer may be a request for some.
  const listed = isJsonObject(response?.metadata) ? response.metadata.toolCalls : null;
  const raws = Array.isArray(listed) ? listed : requestedIn(embedded(response?.output));
  const calls = raws.flatMap((raw) => {
    const { data: call } = ChatCall.safeParse(raw);
    return call && isJsonObject(raw) ? [toolCall(call.tool, call.args ?? raw.args, raw.output ?? raw.result)] : [];
  });
  for (const call of calls) transcript.steps.push(call);
  if (Array.isArray(listed) || calls.length === 0) transcript.say("assistant", contentText(response?.output));
  return {
    steps: transcript.steps,
    records_calls: calls.length === raws.length && (Array.isArray(listed) || calls.length > 0),
  };
}

function requestedIn(output: unknown): unknown[] {
  if (isJsonObject(output) && Array.isArray(output.tool_calls)) return output.tool_calls;
  return [output].flat().filter((part) => isJsonObject(part) && CALL_PARTS.has(part.type));
}
