import * as z from "zod";
import type { Decision } from "../../../api/decisions.js";
import { RungsError } from "../../../api/errors.js";
import { permits } from "../../../api/permissions.js";
import type { Rungs } from "../../../api/rungs.js";
import { alternatives, didYouMean, quoted } from "../../../policy/wording.js";
import { amendCase, casePath, diagnosisShape, failureShape, isRecorded, type RealCase, readCase } from "./casebook.js";
import { PROPOSE_TOOL } from "./gate.js";
import type { Settings } from "./settings.js";

export interface Mark {
  /** Left out for a failure that has no diagnosis. */
  right?: boolean;
  cause?: string;
}

export interface Marked {
  failure: string;
  /** Both are null for a failure that has no diagnosis. */
  decision: string | null;
  right: boolean | null;
  cause: string;
  case: string;
}

/** `id` is a diagnosis's decision, or a failure of the casebook. */
export async function mark(
  rungs: Rungs,
  settings: Settings,
  id: string,
  { right, cause: typed }: Mark,
): Promise<Marked> {
  const given = typed === undefined ? undefined : knownCause(settings, typed);
  const { found, call } = await lookUp(rungs, settings, id);
  const said = call && found.diagnosis?.cause;
  if (!said && (right !== undefined || !given)) refuse(`${id} has no diagnosis to judge. Give only its --cause.`);
  if (said && right === undefined) refuse(`The diagnosis was ${said}. Say --right, or --wrong with the --cause.`);
  const cause = given ?? (right ? said : null) ?? refuse("Give the true cause with --cause, which may be unknown.");
  if (said && right !== (cause === said))
    refuse(`The diagnosis was ${said}, so it cannot be ${right ? "right" : "wrong"} if the cause is ${cause}.`);

  if (call) await judge(rungs, call, cause === said, `The cause was ${cause}.`);
  const path = await amendCase(settings.casebook, found, { cause });
  return { failure: found.failure.id, decision: call?.id ?? null, right: right ?? null, cause, case: path };
}

async function judge(rungs: Rungs, call: Decision, good: boolean, reason: string): Promise<void> {
  const { name, role } = await rungs.getIdentity();
  if ([call.requested_by, call.agent].some((doctor) => doctor.toLowerCase() === name.toLowerCase()))
    throw new RungsError("forbidden", `${name} made this diagnosis, so someone else must mark it.`);
  await rungs.recordOutcome(call.id, { good, reason });
  // Otherwise the inbox would go on asking what has been answered.
  if (call.state === "held" && permits(role, "answer or settle calls"))
    await rungs.review(call.id, { answer: good ? "approve" : "reject", reason });
}

/** The ledger has all of a diagnosed case, so it can be marked on a machine that never saw the failure. */
async function lookUp(
  rungs: Rungs,
  settings: Settings,
  id: string,
): Promise<{ found: RealCase; call: Decision | null }> {
  let decision = id;
  if (failureShape.shape.id.safeParse(id).success) {
    const found = await readCase(casePath(settings.casebook, "real", id), "real");
    if (!found || !isRecorded(found)) throw new RungsError("not_found", `The casebook has no real case ${id}.`);
    if (found.decision === undefined) return { found, call: null };
    decision = found.decision;
  }
  const call = await rungs.getDecision(decision);
  const args = diagnosisShape.extend({ failure: failureShape }).safeParse(call.args).data;
  const context = z.record(z.string(), z.string()).safeParse(call.context).data;
  if (call.erased) refuse(`${decision} was erased. Judge it with \`rungs outcome\`.`);
  if (call.agent !== settings.agent || call.tool !== PROPOSE_TOOL || !args || !context)
    return refuse(`${decision} is not a diagnosis by ${settings.agent}.`);
  const { failure, ...diagnosis } = args;
  return { found: { origin: "real", cause: null, failure, time: call.time, diagnosis, decision, context }, call };
}

function knownCause({ causes }: Settings, typed: string): string {
  const cause = typed.trim().toLowerCase().replace(/[ -]/g, "_");
  if (Object.hasOwn(causes, cause)) return cause;
  const names = Object.keys(causes);
  return refuse(`${quoted(typed)} is not a cause. ${didYouMean(cause, names) ?? `Choose ${alternatives(names)}.`}`);
}

function refuse(message: string): never {
  throw new RungsError("invalid_input", message);
}
