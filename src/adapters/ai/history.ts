import type { ModelMessage, ToolCallPart } from "ai";

function partsOf(messages: readonly ModelMessage[]) {
  return messages.flatMap((message) =>
    message.role === "user" || typeof message.content === "string" ? [] : [...message.content],
  );
}

/** How many calls with this id have finished, which is the same when a call is made and when it is resumed. */
export function turnOf(id: string, messages: readonly ModelMessage[]): number {
  return partsOf(messages).filter((part) => part.type === "tool-result" && part.toolCallId === id).length;
}

interface Answer {
  call: ToolCallPart;
  turn: number;
  approved: boolean;
  reason: string | undefined;
}

/** The approval responses that the SDK acts on as it starts: those of the last message. */
export function answersIn(messages: readonly ModelMessage[]): Answer[] {
  const last = partsOf(messages.slice(-1));
  const responses = last.filter((part) => part.type === "tool-approval-response");
  if (responses.length === 0) return [];
  const parts = partsOf(messages);
  const requests = parts.filter((part) => part.type === "tool-approval-request");
  const calls = parts.filter((part) => part.type === "tool-call");
  return responses.flatMap(({ approvalId, approved, reason }) => {
    const id = requests.findLast((request) => request.approvalId === approvalId)?.toolCallId;
    const call = calls.findLast(({ toolCallId }) => toolCallId === id);
    // A chat client puts a result of its own beside a rejection.
    return call ? [{ call, turn: turnOf(call.toolCallId, messages.slice(0, -1)), approved, reason }] : [];
  });
}
