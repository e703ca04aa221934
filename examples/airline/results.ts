// Reads a results file of τ-bench (sierra-research/tau-bench, MIT).
import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";

export interface RecordedCall {
  tool: string;
  args: object;
  /** What the benchmark's tool answered. */
  reply: string | null;
  /** Whether its name and arguments equal one of the task's reference actions. */
  right: boolean;
}

export interface Conversation {
  name: string;
  calls: RecordedCall[];
}

const object = z.record(z.string(), z.unknown());
const jsonText = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("The arguments are not JSON");
    return z.NEVER;
  }
});
const toolCall = z.object({ function: z.object({ name: z.string(), arguments: jsonText.pipe(object) }) });
const trial = z.object({
  task_id: z.number(),
  trial: z.number(),
  // A trial that crashed has no task, and no calls either.
  info: z.object({ task: z.object({ actions: z.array(z.object({ name: z.string(), kwargs: object })) }).optional() }),
  traj: z.array(z.object({ content: z.string().nullish(), tool_calls: z.array(toolCall).nullish() })),
});

export async function readConversations(file: string): Promise<Conversation[]> {
  const parsed = z.array(trial).safeParse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new Error(`It is not a τ-bench results file. At [${issue?.path.join(".")}]: ${issue?.message}`);
  }
  return parsed.data.map((each) => ({ name: `task-${each.task_id}-trial-${each.trial}`, calls: callsOf(each) }));
}

/** Call ids repeat within a conversation, so a reply is found by its place. */
function callsOf({ info, traj }: z.infer<typeof trial>): RecordedCall[] {
  const reference = info.task?.actions ?? [];
  return traj.flatMap((message, at) =>
    (message.tool_calls ?? []).map(({ function: { name: tool, arguments: args } }, nth) => ({
      tool,
      args,
      reply: traj[at + 1 + nth]?.content ?? null,
      right: reference.some(({ name, kwargs }) => name === tool && isDeepStrictEqual(kwargs, args)),
    })),
  );
}
