import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import { messageFor } from "../../api/guard.js";
import { snapshotObject } from "../../api/json.js";
import { closeEarlierTurns } from "./boundaries.js";
import { type CallContext, contextOf } from "./context.js";
import { digestOf } from "./digest.js";
import type { BeforeTool, Reply } from "./hosts/host.js";
import type { Parked } from "./memory.js";
import type { Visit } from "./visit.js";

/**
 * A run is one turn, so that a refusal or a lowering lasts until the user speaks again. A key is one use of a tool,
 * so that the same command can run many times.
 */
export async function beforeTool(visit: Visit, given: BeforeTool): Promise<Reply> {
  const { setting, session, memory } = visit;
  const turn = given.turn ?? session.turns.get("current");
  const event = { ...given, turn, input: snapshotObject(given.input, "tool_input") };
  await closeEarlierTurns(visit, event);

  const context = contextOf(setting, event);
  const name = nameOfCall(visit, event, context);
  const prompts = event.prompts && setting.options.prompt;
  const { decision, place } = await decide(visit, event, { context, name, prompts });

  const asks = decision.verdict === "hold" && prompts && !decision.approvers;
  if (decision.verdict === "hold" && !asks) {
    memory.parked.put(name, place);
    return blocked(decision);
  }
  if (decision.state === "rejected") memory.parked.put(name, { ...place, refused_in: turn ?? event.session });
  else if (memory.parked.get(name)) memory.parked.drop(name);
  if (asks) {
    remember(visit, event, decision);
    return { kind: "ask", message: `Rungs: ${decision.reason}` };
  }
  if (decision.verdict !== "execute") return blocked(decision);
  return release(visit, event, decision, name);
}

/** With the command that gets past it, where there is one. */
function blocked(decision: Decision): Reply {
  const { id, verdict, rule, earlier } = decision;
  const sentences = [
    messageFor(decision),
    verdict === "hold" && `A person can answer with \`rungs review ${id}\`.`,
    rule === "unknown_outcome" && `They can do that with \`rungs settle ${earlier} failed\`, or \`succeeded\`.`,
  ];
  return { kind: "deny", message: `Rungs: ${sentences.filter(Boolean).join(" ")}` };
}

/** What makes two calls the same call to a person who approved the first. A model rewords a command's description. */
function nameOfCall({ setting }: Visit, { tool, input }: BeforeTool, { cwd, paths, scripts }: CallContext): string {
  const args = setting.host.shellTools.includes(tool) ? { ...input, description: undefined } : input;
  return digestOf([tool, args, cwd, paths, scripts, setting.options.version]);
}

async function decide(
  { setting, session, memory, agent }: Visit,
  event: BeforeTool,
  { context, name, prompts }: { context: CallContext; name: string; prompts: boolean },
): Promise<{ decision: Decision; place: Parked }> {
  const { host, options } = setting;
  const { tool, input, turn } = event;
  const isShell = host.shellTools.includes(tool);
  const ask = async (place: Parked): Promise<{ decision: Decision; place: Parked }> => {
    const { run, key, description } = place;
    const call = { tool, args: isShell ? { ...input, description } : input, context, run, key };
    const gate = await agent();
    let decision = await gate.decide(call);
    if (run !== undefined && !session.runs.get(run)) session.runs.put(run, { run, turn });
    if (decision.verdict === "hold" && options.wait > 0 && (!prompts || decision.approvers)) {
      // If the host ends the hook while it waits, the hold can still be reached.
      memory.parked.put(name, place);
      decision = await gate.decide({ ...call, wait: options.wait });
    }
    return { decision, place };
  };

  const parked = memory.parked.get(name);
  const now = turn ?? event.session;
  if (parked && (parked.refused_in ?? now) === now) {
    const again = await ask(parked);
    if (!["expired", "lapsed", "already_released"].includes(again.decision.rule)) return again;
  }
  return ask({
    run: turn && `${host.name}:${event.session}:${turn}`,
    // With the name in it, a key cannot reach an approval that was given for another script or another link.
    key: digestOf([event.session, event.id ?? randomUUID(), name]),
    description: isShell ? input.description : undefined,
  });
}

async function release(visit: Visit, event: BeforeTool, decision: Decision, name: string): Promise<Reply> {
  const edit = decision.review?.edited ? decision.args : undefined;
  const fault = decision.review && faultOfApproval(visit, event, name, edit);
  if (fault) {
    await (await visit.agent()).reportResult(decision.id, { status: "failed", output: `It did not run. ${fault}` });
    return { kind: "deny", message: `Rungs: ${event.tool} did NOT run. ${fault}` };
  }
  remember(visit, event, decision, edit);
  if (edit) return { kind: "allow", message: `Rungs: ${messageFor(decision)}`, input: edit };
  return decision.mode === "observe" ? { kind: "abstain" } : { kind: "allow", message: `Rungs: ${decision.reason}` };
}

function faultOfApproval(visit: Visit, event: BeforeTool, name: string, edit?: JsonObject): string | null {
  if (nameOfCall(visit, event, contextOf(visit.setting, event)) !== name) {
    return "A script or link that it names changed while it waited, so the approval no longer applies.";
  }
  const { mergesEdits, title } = visit.setting.host;
  const dropped = edit && mergesEdits && Object.keys(event.input).find((field) => !Object.hasOwn(edit, field));
  return dropped && dropped !== "description"
    ? `A reviewer took ${dropped} out of its arguments, which ${title} cannot do. The reviewer wants: ${JSON.stringify(edit)}`
    : null;
}

function remember({ session }: Visit, event: BeforeTool, decision: Decision, edit?: JsonObject): void {
  const { tool, input, id, turn, subagent } = event;
  session.calls.put(decision.id, {
    decision: decision.id,
    prompted: decision.verdict === "hold",
    since: Date.now(),
    turn,
    subagent,
    id,
    fields: Object.keys(input),
    digests: [input, ...(edit ? [{ ...input, ...edit }] : [])].map((args) => digestOf([tool, args])),
  });
}
