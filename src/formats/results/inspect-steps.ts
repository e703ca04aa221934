import * as z from "zod";
import { isJsonObject } from "../../api/json.js";
import type { Found } from "./json-stream.js";
import { MAX_TRIAL_BYTES } from "./limits.js";
import { tooLarge } from "./refusals.js";
import { ChatMessage, contentText, Transcript, toolCall } from "./transcript.js";
import type { Step, ToolCall } from "./trial.js";
import { Anything, argsOf, digestOf, listOf, shaped, Text } from "./values.js";

const CallError = z.object({ type: Text, message: Text }).nullish().catch(null);
const Call = z.object({ id: z.string(), function: z.string(), arguments: Anything });
const ToolEvent = Call.extend({ result: Anything, error: CallError });
const ApprovalEvent = z.object({ call: Call, modified: Call.nullish(), approver: Text, decision: z.string() });

const Event = z.discriminatedUnion("event", [
  ToolEvent.extend({ event: z.literal("tool") }),
  ApprovalEvent.extend({ event: z.literal("approval") }),
]);
type Event = z.output<typeof Event>;

/** The part of a sample that says what was done. */
export const Conversation = z.object({
  messages: listOf(ChatMessage.extend({ error: CallError })),
  events: listOf(z.unknown()),
  attachments: z.record(z.string(), z.string()).nullish(),
});
type Conversation = z.output<typeof Conversation>;

const STOPPED_BEFORE_THE_TOOL = new Set(["approval", "parsing"]);
const ATTACHMENT = "attachment://";

/** The messages give the order. The events add approvals, and the calls of sub-agents and of turns compacted away. */
export function stepsOf(sample: Conversation, found: Found, where: string): { steps: Step[]; hasApprovals: boolean } {
  const resolve = resolver(sample.attachments ?? {}, found.file, where);
  const transcript = new Transcript();
  const calls = new Queues();
  const undecided = new Queues();
  const remember = (id: string | null | undefined, call: ToolCall): void =>
    undecided.add([id, call.tool, call.args], call);

  for (const message of sample.messages) {
    const tool_calls = message.tool_calls.map((call) => ({ ...call, args: resolve(call.args) }));
    const touched = transcript.add({ ...message, content: resolve(message.content), tool_calls });
    for (const [place, call] of touched.entries()) {
      const made = tool_calls[place];
      if (!made) noteError(call, message.error);
      else {
        calls.add([made.id, call.tool], call);
        remember(made.id, call);
      }
    }
  }

  const events = callEventsIn(sample.events, found);
  for (const event of events) {
    if (event.event !== "tool") continue;
    const known = calls.take([event.id, event.function]);
    const call = known ?? toolCall(event.function, resolve(event.arguments), contentText(resolve(event.result)));
    noteError(call, event.error);
    if (known) continue;
    transcript.steps.push(call);
    remember(event.id, call);
  }

  const approvals = events.filter((event) => event.event === "approval");
  for (const { call: asked, modified, approver, decision } of approvals) {
    if (decision === "escalate") continue;
    const find = (one: z.output<typeof Call>): ToolCall | undefined =>
      undecided.take([asked.id, asked.function, argsOf(resolve(one.arguments))]);
    const call = find(asked) ?? (modified && find(modified));
    if (!call) continue;
    const approved = decision === "approve" || decision === "modify";
    if (!approved) call.ran = false;
    if (decision === "modify" && modified) call.args = argsOf(resolve(modified.arguments));
    // The auto approver lets every call through unseen.
    if (!approved || !/^(inspect_ai\/)?auto$/.test(approver ?? "")) call.approval = { approved, by: approver ?? null };
  }
  return { steps: transcript.steps, hasApprovals: approvals.length > 0 };
}

/** The two kinds of event that tell of calls. Older logs nest the events of a sub-agent. */
function callEventsIn(events: unknown, found: Found): Event[] {
  if (!Array.isArray(events)) return [];
  return events.flatMap((value, place) => {
    if (!isJsonObject(value)) return [];
    const here = { file: found.file, path: [...found.path, "events", place], value };
    const own = value.event === "tool" || value.event === "approval" ? [shaped(Event, here, "Inspect")] : [];
    return [...own, ...callEventsIn(value.events, here)];
  });
}

function noteError(call: ToolCall, error: z.output<typeof CallError>): void {
  if (!error) return;
  if (STOPPED_BEFORE_THE_TOOL.has(error.type ?? "")) call.ran = false;
  call.output ||= error.message ?? null;
}

/** Some providers repeat call ids, so calls with one key are taken in the order they were made. */
class Queues {
  private readonly queues = new Map<string, { calls: ToolCall[]; taken: number }>();

  add(key: unknown, call: ToolCall): void {
    const digest = digestOf(key);
    const queue = this.queues.get(digest) ?? { calls: [], taken: 0 };
    queue.calls.push(call);
    this.queues.set(digest, queue);
  }

  take(key: unknown): ToolCall | undefined {
    const queue = this.queues.get(digestOf(key));
    return queue && queue.taken < queue.calls.length ? queue.calls[queue.taken++] : undefined;
  }
}

/** A long text is stored once and referred to. Written out, a sample is still held to the limit. */
function resolver(attachments: Record<string, string>, file: string, where: string): (value: unknown) => unknown {
  const texts = new Map(Object.entries(attachments));
  let room = MAX_TRIAL_BYTES;
  const resolve = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(resolve);
    if (isJsonObject(value)) return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, resolve(one)]));
    if (typeof value !== "string" || !value.startsWith(ATTACHMENT)) return value;
    const text = texts.get(value.slice(ATTACHMENT.length)) ?? value;
    room -= text.length;
    if (room < 0) throw tooLarge({ file }, `With its attachments, the sample at ${where}`);
    return text;
  };
  return resolve;
}
