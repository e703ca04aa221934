import type { AnswerInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { snapshot } from "../../api/json.js";
import { digestOf } from "./digest.js";
import type { AfterTool } from "./hosts/host.js";
import type { Heard, OpenCall, SessionMemory } from "./memory.js";
import type { HookAgent, Visit } from "./visit.js";

/** Enough for a judge and for `failed_if`, without copying every file that is read into the ledger. */
const MAX_TEXT = 2000;

const CHANGED: AnswerInput = {
  answer: "reject",
  reason: "It was changed at the agent's own prompt, and ran as changed.",
};

/** The tool has run, so if the user was asked, they said yes. */
export async function afterTool({ session, agent }: Visit, event: AfterTool): Promise<void> {
  const call = claim(session, event);
  // The hook stood aside for it, or was installed after it began.
  if (!call) return;

  // This process's own start is no time spent reading the prompt.
  const open_ms = performance.timeOrigin - call.since - (event.duration_ms ?? 0);
  const approval: AnswerInput = { answer: "approve", review_seconds: Math.max(0, open_ms) / 1000 };
  const heard = {
    answer: call.prompted ? (ranAsAsked(call, event) ? approval : CHANGED) : undefined,
    status: event.ended,
  };
  // If the ledger cannot be reached now, the end of the turn must not take this for a refusal.
  session.ended.put(call.decision, { ...call, heard });
  await report(await agent(), call.decision, heard, storable(event.output));
  session.ended.drop(call.decision);
}

/** Takes the call off the shelf, so that the hooks of identical calls that end together get one each. */
function claim({ calls }: SessionMemory, event: AfterTool): OpenCall | undefined {
  const isIt = (call: OpenCall): boolean =>
    event.id === undefined ? call.subagent === event.subagent && ranAsAsked(call, event) : call.id === event.id;
  // Of identical calls with no id, the earlier ones are those that were refused.
  const latestFirst = calls.all().sort((one, other) => other.since - one.since);
  return latestFirst.find((call) => isIt(call) && calls.drop(call.decision));
}

/** A host may add fields, such as the answers to a question. */
function ranAsAsked({ fields, digests }: OpenCall, { tool, input }: AfterTool): boolean {
  const asked = Object.fromEntries(fields.map((field) => [field, input[field]]));
  return [input, asked].some((args) => digests.includes(digestOf([tool, args])));
}

export async function report(agent: HookAgent, id: string, { answer, status }: Heard, output?: unknown): Promise<void> {
  try {
    if (answer) await agent.reportAnswer(id, answer);
    if (answer?.answer === "reject") return;
  } catch (error) {
    // The host's log may have told of an approval, which stands against a guess. The call then needs its result.
    if (!(answer?.answer === "reject" && error instanceof RungsError && error.code === "conflict")) throw error;
  }
  await agent.reportResult(id, { status, output });
}

function storable(output: unknown): unknown {
  if (output === undefined) return undefined;
  const cut = (text: string): string => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)} [cut short]` : text);
  try {
    const text = JSON.stringify(output, (_, each: unknown) =>
      typeof each === "string" ? cut(each).toWellFormed().replaceAll("\0", "\uFFFD") : each,
    );
    return snapshot(JSON.parse(text), "output");
  } catch (error) {
    return `[not stored: ${error instanceof RungsError ? error.message : "it is nested too deeply"}]`;
  }
}
