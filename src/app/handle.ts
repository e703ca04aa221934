import { runGuarded } from "../api/guard.js";
import type { Lifecycle } from "../api/lifecycle.js";
import type { Agent, GuardCallOptions, GuardOptions, Rungs } from "../api/rungs.js";
import { authorize } from "../core/access/roles.js";
import { decide } from "../core/decisions/decide.js";
import { compare, recordOutcome, recordOutcomes } from "../core/decisions/outcome.js";
import { getDecision, listDecisions } from "../core/decisions/read.js";
import { reportResult, settle } from "../core/decisions/result.js";
import { review } from "../core/decisions/review.js";
import { name, parseInput } from "../core/input.js";
import { erase } from "../core/integrity/erase.js";
import { recomputeReceipt } from "../core/integrity/recompute.js";
import { verify } from "../core/integrity/verify.js";
import { applyPolicy, getPolicy } from "../core/policies/apply.js";
import { endRun } from "../core/runs/end.js";
import { recordRunOutcome } from "../core/runs/outcome.js";
import { getRun, listRuns } from "../core/runs/read.js";
import type { Session } from "../core/session.js";
import { closeCycle } from "../core/standings/close-cycle.js";
import { demote } from "../core/standings/demote.js";
import { listStandings } from "../core/standings/list.js";
import { promote } from "../core/standings/promote.js";
import { getReceipt, listReceipts } from "../core/standings/receipts.js";
import { addVersion, listVersions, retireVersion } from "../core/standings/versions.js";
import { listStops, resume, stop } from "../core/stops/stop.js";

/** Gives each use case its session. */
export function handleFor(session: Session, lifecycle: Lifecycle): Rungs {
  const bind =
    <Args extends unknown[], Result>(useCase: (session: Session, ...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      lifecycle.track(() => useCase(session, ...args));
  return {
    agent: (agent, options) => agentFor(session, lifecycle, agent, options?.version),
    getDecision: bind(getDecision),
    listDecisions: bind(listDecisions),
    review: bind(review),
    recordOutcome: bind(recordOutcome),
    recordOutcomes: bind(recordOutcomes),
    compare: bind(compare),
    settle: bind(settle),
    getRun: bind(getRun),
    listRuns: bind(listRuns),
    recordRunOutcome: bind(recordRunOutcome),
    closeCycle: bind(closeCycle),
    listStandings: bind(listStandings),
    promote: bind(promote),
    demote: bind(demote),
    getReceipt: bind(getReceipt),
    listReceipts: bind(listReceipts),
    recomputeReceipt: bind(recomputeReceipt),
    addVersion: bind(addVersion),
    retireVersion: bind(retireVersion),
    listVersions: bind(listVersions),
    stop: bind(stop),
    resume: bind(resume),
    listStops: bind(listStops),
    applyPolicy: bind(applyPolicy),
    getPolicy: bind(getPolicy),
    verify: bind(verify),
    erase: bind(erase),
    close: () => lifecycle.close(),
  };
}

/** Whoever made the handle, the agent gets only an agent's rights. */
function agentFor(
  { store, identity }: Session,
  lifecycle: Lifecycle,
  agent: string,
  version: string | undefined,
): Agent {
  authorize(identity, "put calls to the gate", parseInput(name, agent, "agent"));
  const session: Session = { store, identity: { name: identity.name, role: "agent", agents: [agent] } };
  const gate: Pick<Agent, "decide" | "reportResult"> = {
    decide: (call, options) => decide(session, agent, { ...call, version: call?.version ?? version }, options?.signal),
    reportResult: (id, result) => reportResult(session, id, result),
  };
  return {
    guard:
      <Input, Args extends object, Value>(
        tool: string,
        run: (args: Args) => Value,
        options?: GuardOptions<Input, Args>,
      ) =>
      (input: Input, call?: GuardCallOptions) =>
        lifecycle.track(async () =>
          runGuarded(gate, tool, run, options ? options.parse(input) : (input as object), call),
        ),
    decide: (call, options) => lifecycle.track(() => gate.decide(call, options)),
    reportResult: (id, result) => lifecycle.track(() => gate.reportResult(id, result)),
    getDecision: (id) => lifecycle.track(() => getDecision(session, id)),
    endRun: (run, options) => lifecycle.track(() => endRun(session, agent, run, options)),
  };
}
