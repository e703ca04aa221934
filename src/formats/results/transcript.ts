import * as z from "zod";
import { isJsonObject } from "../../api/json.js";
import type { Message, Step, ToolCall } from "./trial.js";
import { Anything, argsOf, listOf, Name, Text, textOf } from "./values.js";

/** OpenAI nests the name and the arguments under `function`, Inspect puts the name there, and τ²-bench has `name`. */
export const ChatCall = z.union([
  z
    .object({ id: Text, function: z.object({ name: z.string(), arguments: Anything }) })
    .transform(({ id, function: { name, arguments: args } }) => ({ id, tool: name, args })),
  z
    .object({ id: Text, function: z.string(), arguments: Anything })
    .transform(({ id, function: tool, arguments: args }) => ({ id, tool, args })),
  z
    .object({ id: Text, name: z.string(), arguments: Anything, input: Anything })
    .transform(({ id, name, arguments: args, input }) => ({ id, tool: name, args: args ?? input })),
]);

export const ChatMessage = z.object({
  role: z.string(),
  content: Anything,
  tool_calls: listOf(ChatCall),
  tool_call_id: z.union([Name, z.unknown().transform(() => null)]).optional(),
});
export type ChatMessage = z.output<typeof ChatMessage>;

export function toolCall(tool: string, args: unknown, output: unknown = null): ToolCall {
  return { kind: "call", tool, args: argsOf(args), context: null, ran: true, approval: null, output: textOf(output) };
}

/** Turns a chat into steps, giving each call its answer. */
export class Transcript {
  readonly steps: Step[] = [];
  /** Ids repeat within a run, so an answer goes to the earliest open call of the latest turn that used its id. */
  private readonly open = new Map<string, { turn: number; calls: ToolCall[]; answered: number }>();
  private turn = 0;

  /** Returns the calls that the message makes or answers. */
  add({ role, content, tool_calls, tool_call_id }: ChatMessage): ToolCall[] {
    const text = contentText(content);
    const waiting = role === "tool" ? this.open.get(tool_call_id ?? "") : undefined;
    const answered = waiting?.calls[waiting.answered++];
    if (answered) {
      answered.output = text;
      return [answered];
    }
    this.say(roleOf(role), text);
    this.turn++;
    return tool_calls.map(({ id, tool, args }) => this.call(id ?? "", toolCall(tool, args)));
  }

  say(role: Message["role"], text: string): void {
    if (text !== "") this.steps.push({ kind: "message", role, text });
  }

  private call(id: string, call: ToolCall): ToolCall {
    const known = this.open.get(id);
    if (known?.turn === this.turn) known.calls.push(call);
    else this.open.set(id, { turn: this.turn, calls: [call], answered: 0 });
    this.steps.push(call);
    return call;
  }
}

export function roleOf(role: string): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  return role === "user" || role === "tool" ? role : "assistant";
}

/** Content is text, or a list of parts. A part that is no text, such as an image, is only named. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return textOf(content) ?? "";
  return content
    .map((part) =>
      isJsonObject(part) && typeof part.type === "string" ? (textOf(part.text) ?? `[${part.type}]`) : textOf(part),
    )
    .join("\n");
}
