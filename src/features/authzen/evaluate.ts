import type { Call, Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import type { ProblemDetails } from "../../api/problem.js";
import { asAgent } from "../../core/access/as-agent.js";
import { decide } from "../../core/decisions/decide.js";
import { parseInput } from "../../core/input.js";
import type { Session } from "../../core/session.js";
import { type Evaluation, evaluationInput, evaluationsInput } from "./shapes.js";

export interface Caller {
  /** Aborted when the caller has gone. */
  signal(): AbortSignal;
  onVerdict(decision: Decision): void;
  /** What the caller may know of a failure. */
  explain(error: unknown): ProblemDetails;
}

/** Each evaluation is a real decision: a `true` is leave to run, given once and charged to the limits. */
export async function evaluate(session: Session, input: unknown, caller: Caller, mayWait = true): Promise<Evaluation> {
  const { subject, action, resource, context } = parseInput(evaluationInput, input);
  const { rungs: { resumes, reports, ...options } = {}, ...known } = context ?? {};
  if (options.wait && !mayWait) throw new RungsError("invalid_input", "context.rungs.wait does not go with a batch.");
  if (action.properties && "resource" in action.properties)
    throw new RungsError("invalid_input", "action.properties may have no `resource`: the request's own has that name.");

  // The resource is an argument, so that an approval for one resource can release no other.
  const args = { ...action.properties, resource: { ...resource, properties: resource.properties ?? undefined } };
  const call = {
    ...options,
    tool: action.name,
    args,
    context: subject.properties ? { ...known, subject: subject.properties } : known,
  };
  const decision = await decide(asAgent(session, subject.id), subject.id, call as Call, {
    signal: caller.signal(),
    resumes: resumes ?? undefined,
    verbatim: true,
    unreported: !reports,
  });
  caller.onVerdict(decision);
  return evaluationOf(decision);
}

function evaluationOf(decision: Decision): Evaluation {
  const { id, verdict, rule, reason, action, rung, mode, expires_at } = decision;
  const { resource, ...properties } = decision.args;
  const edited = decision.state === "approved" && decision.review?.edited;
  const approved = edited ? { action: { name: decision.tool, properties }, resource } : undefined;
  return {
    decision: verdict === "execute",
    context: { id, verdict, rule, reason, action, rung, mode, expires_at, approved },
  };
}

export async function evaluateAll(
  session: Session,
  input: unknown,
  caller: Caller,
): Promise<{ evaluations: Evaluation[] } | Evaluation> {
  const { evaluations: asked, options, ...defaults } = parseInput(evaluationsInput, input);
  if (!asked?.length) return evaluate(session, defaults, caller);

  // One failure must not hide the leave that was given to the others.
  const answer = (item: object): Promise<Evaluation> =>
    evaluate(session, { ...defaults, ...item }, caller, false).catch((error: unknown) => {
      if (error instanceof RungsError && error.code === "unauthenticated") throw error;
      const { status, detail } = caller.explain(error);
      return { decision: false, context: { error: { status, message: detail } } };
    });
  // A revoked token must hear so, even if every item is malformed.
  await session.store.inspect(async () => undefined);
  const semantic = options?.evaluations_semantic ?? "execute_all";
  if (semantic === "execute_all") return { evaluations: await Promise.all(asked.map(answer)) };

  const evaluations: Evaluation[] = [];
  for (const item of asked) {
    const evaluation = await answer(item);
    evaluations.push(evaluation);
    if (evaluation.decision === (semantic === "permit_on_first_permit")) break;
  }
  return { evaluations };
}
