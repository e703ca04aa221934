import type { Gate } from "../api/guard.js";
import { type AgentSides, handleOver } from "../api/handle.js";
import type { Lifecycle } from "../api/lifecycle.js";
import type { Operations, Rungs } from "../api/rungs.js";
import { asAgent } from "../core/access/as-agent.js";
import { createToken, getIdentity, listTokens, revokeToken } from "../core/access/tokens.js";
import { compare } from "../core/decisions/compare.js";
import { decide } from "../core/decisions/decide.js";
import { recordOutcome, recordOutcomes } from "../core/decisions/outcome.js";
import { reportAnswer } from "../core/decisions/own-prompt.js";
import { getDecision, listDecisions } from "../core/decisions/read.js";
import { reportResult, settle } from "../core/decisions/result.js";
import { review } from "../core/decisions/review.js";
import { listEvents, watchEvents } from "../core/events/read.js";
import { erase } from "../core/integrity/erase.js";
import { rebuild } from "../core/integrity/rebuild.js";
import { recomputeReceipt } from "../core/integrity/recompute.js";
import { verify } from "../core/integrity/verify.js";
import { reviewPlan, revokePlan } from "../core/plans/answer.js";
import { proposePlan } from "../core/plans/propose.js";
import { getPlan, listPlans } from "../core/plans/read.js";
import { applyPolicy } from "../core/policies/apply.js";
import { getPolicy, listPolicyVersions } from "../core/policies/read.js";
import { auditReviewer } from "../core/reviewers/audit.js";
import { listReviewers } from "../core/reviewers/list.js";
import { endRun } from "../core/runs/end.js";
import { recordRunOutcome } from "../core/runs/outcome.js";
import { getRun, listRuns } from "../core/runs/read.js";
import { recordTouch } from "../core/runs/touch.js";
import type { Session } from "../core/session.js";
import { closeCycle } from "../core/standings/close-cycle.js";
import { demote } from "../core/standings/demote.js";
import { listStandings } from "../core/standings/list.js";
import { promote, signPromotion } from "../core/standings/promote.js";
import { getReceipt, listReceipts } from "../core/standings/receipts.js";
import { describeTools } from "../core/standings/tool-definitions.js";
import { addVersion, listVersions, retireVersion } from "../core/standings/versions.js";
import { listStops, resume, stop } from "../core/stops/stop.js";
import { exportEvents } from "../features/audit/export-events.js";
import { eraseExpired } from "../features/audit/retention.js";
import { signCheckpoint } from "../features/audit/sign.js";
import { listEvaluators, revokeEvaluator, signEvaluator } from "../features/board/ledger/evaluators.js";
import { listFailureModes, setFailureMode } from "../features/board/ledger/failures.js";
import { recordBoardResult } from "../features/board/ledger/record.js";
import { getBoardResult, listBoardResults } from "../features/board/ledger/results.js";
import { reviewTrace } from "../features/board/ledger/review-trace.js";
import { eraseTraces, getTrace, listTraces } from "../features/board/ledger/traces.js";
import { runLedgerFor } from "../features/checkpoints/operations.js";
import { getCheckpointedRun, listCheckpointedRuns } from "../features/checkpoints/read.js";
import { challengeOperations } from "../features/evals/challenges/operations.js";
import { evalOperations } from "../features/evals/ledger/operations.js";
import { listDeliveries, testDelivery } from "../features/notify/deliveries.js";
import { getActionReport } from "../features/reports/action-report.js";
import { getOverview } from "../features/reports/overview.js";
import { getQueueSizes } from "../features/reports/queues.js";
import { getScorecard } from "../features/scorecard/ledger/scorecard.js";

/** Gives each use case its session. */
export function handleFor(session: Session, lifecycle: Lifecycle): Rungs {
  const bind =
    <Args extends unknown[], Result>(useCase: (session: Session, ...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      useCase(session, ...args);
  const operations: Operations = {
    getDecision: bind(getDecision),
    listDecisions: bind(listDecisions),
    review: bind(review),
    recordOutcome: bind(recordOutcome),
    recordOutcomes: bind(recordOutcomes),
    compare: bind(compare),
    settle: bind(settle),
    getPlan: bind(getPlan),
    listPlans: bind(listPlans),
    reviewPlan: bind(reviewPlan),
    revokePlan: bind(revokePlan),
    listReviewers: bind(listReviewers),
    auditReviewer: bind(auditReviewer),
    getRun: bind(getRun),
    listRuns: bind(listRuns),
    recordRunOutcome: bind(recordRunOutcome),
    recordTouch: bind(recordTouch),
    getCheckpointedRun: bind(getCheckpointedRun),
    listCheckpointedRuns: bind(listCheckpointedRuns),
    closeCycle: bind(closeCycle),
    listStandings: bind(listStandings),
    promote: bind(promote),
    signPromotion: bind(signPromotion),
    demote: bind(demote),
    getReceipt: bind(getReceipt),
    listReceipts: bind(listReceipts),
    recomputeReceipt: bind(recomputeReceipt),
    getOverview: bind(getOverview),
    getQueueSizes: bind(getQueueSizes),
    getActionReport: bind(getActionReport),
    getScorecard: bind(getScorecard),
    addVersion: bind(addVersion),
    retireVersion: bind(retireVersion),
    listVersions: bind(listVersions),
    recordBoardResult: bind(recordBoardResult),
    listBoardResults: bind(listBoardResults),
    getBoardResult: bind(getBoardResult),
    listEvaluators: bind(listEvaluators),
    signEvaluator: bind(signEvaluator),
    revokeEvaluator: bind(revokeEvaluator),
    listTraces: bind(listTraces),
    getTrace: bind(getTrace),
    reviewTrace: bind(reviewTrace),
    eraseTraces: bind(eraseTraces),
    listFailureModes: bind(listFailureModes),
    setFailureMode: bind(setFailureMode),
    ...evalOperations(session),
    ...challengeOperations(session),
    stop: bind(stop),
    resume: bind(resume),
    listStops: bind(listStops),
    applyPolicy: bind(applyPolicy),
    getPolicy: bind(getPolicy),
    listPolicyVersions: bind(listPolicyVersions),
    getIdentity: bind(getIdentity),
    createToken: bind(createToken),
    listTokens: bind(listTokens),
    revokeToken: bind(revokeToken),
    listDeliveries: bind(listDeliveries),
    testDelivery: bind(testDelivery),
    listEvents: bind(listEvents),
    watchEvents: bind(watchEvents),
    verify: bind(verify),
    rebuild: bind(rebuild),
    erase: bind(erase),
    eraseExpired: bind(eraseExpired),
    signCheckpoint: bind(signCheckpoint),
    exportEvents: bind(exportEvents),
  };
  const sidesOf = (agent: string): AgentSides => {
    const own = asAgent(session, agent);
    return { gate: gateFor(own, agent), runs: runLedgerFor(own, agent) };
  };
  return handleOver(operations, sidesOf, lifecycle);
}

function gateFor(session: Session, agent: string): Gate {
  return {
    decide: (call, options) => decide(session, agent, call, { signal: options?.signal }),
    reportResult: (id, result) => reportResult(session, id, result),
    reportAnswer: (id, answer) => reportAnswer(session, id, answer),
    describeTools: (definitions) => describeTools(session, agent, definitions),
    getDecision: (id) => getDecision(session, id),
    proposePlan: (plan) => proposePlan(session, agent, plan),
    getPlan: (id) => getPlan(session, id),
    endRun: (run, options) => endRun(session, agent, run, options),
  };
}
