import type { ProgressOptions } from "../administration.js";
import type { Page } from "../common.js";
import { snapshot } from "../json.js";
import type { Operations } from "../rungs.js";
import { checkpointedRunPath } from "./checkpoints.js";
import type { Sender } from "./transport.js";
import { watchEvents } from "./watch.js";
import { fieldsOf, step, withProgress } from "./wire.js";

function isBad(outcome?: { good?: boolean }): boolean {
  return outcome?.good === false;
}

/** Each operation as a request. `post` is sent once. `postRepeatable` can widen no authority by arriving twice. */
export function remoteOperations(transport: Sender, closing: AbortSignal): Operations {
  const get = <Reply>(path: string, query?: object): Promise<Reply> =>
    transport.json({ method: "GET", path, query: fieldsOf(query) });
  const post = <Reply>(path: string, body?: object): Promise<Reply> =>
    transport.json({ method: "POST", path, body: fieldsOf(body) });
  const postRepeatable = <Reply>(path: string, body?: object): Promise<Reply> =>
    transport.json({ method: "POST", path, body: fieldsOf(body), repeatable: true });
  // Sent again late, a good outcome could undo a bad one that someone has recorded in between.
  const postOutcome = <Reply>(path: string, outcome?: { good?: boolean }): Promise<Reply> =>
    (isBad(outcome) ? postRepeatable : post)(path, outcome);
  const postLong = <Reply>(path: string, body?: object, options?: ProgressOptions): Promise<Reply> =>
    withProgress(transport, { method: "POST", path, body: fieldsOf(body), repeatable: true }, options);
  const items = async <Item>(page: Promise<Page<Item>>): Promise<Item[]> => (await page).items;
  const decision = (id: string): string => `/v1/decisions/${step(id, "id")}`;
  const receipt = (id: string): string => `/v1/receipts/${step(id, "id")}`;
  const board = (kind: string, id: string): string => `/v1/board/${kind}/${step(id, "id")}`;
  const cycle = (id: string): string => `/v1/evals/cycles/${step(id, "id")}`;
  const challenge = (id: string): string => `/v1/challenges/${step(id, "id")}`;
  const plan = (id: string): string => `/v1/plans/${step(id, "id")}`;
  const run = (name: string): string => `/v1/runs/${step(name, "run")}`;

  return {
    getDecision: (id) => get(decision(id)),
    listDecisions: (query) => get("/v1/decisions", query),
    review: (id, review) => post(`${decision(id)}/review`, review),
    recordOutcome: (id, outcome) => postOutcome(`${decision(id)}/outcome`, outcome),
    recordOutcomes(outcomes) {
      const body = { outcomes: Array.isArray(outcomes) ? outcomes.map((each) => snapshot(each, "outcome")) : null };
      const repeatable = Array.isArray(outcomes) && outcomes.every(isBad);
      return transport.json({ method: "POST", path: "/v1/outcomes", body, repeatable });
    },
    compare: (id, comparison) => post(`${decision(id)}/compare`, comparison),
    settle: (id, settlement) => post(`${decision(id)}/settle`, settlement),

    getPlan: (id) => get(plan(id)),
    listPlans: (query) => get("/v1/plans", query),
    reviewPlan: (id, review) => post(`${plan(id)}/review`, review),
    revokePlan: (id, input) => postRepeatable(`${plan(id)}/revoke`, input),
    listReviewers: (query) => get("/v1/reviewers", query),
    auditReviewer: (name, input) => post(`/v1/reviewers/${step(name, "name")}/audit`, input),

    getRun: (agent, name) => get(run(name), { agent }),
    listRuns: (query) => get("/v1/runs", query),
    recordRunOutcome: (name, outcome) => postOutcome(`${run(name)}/outcome`, outcome),
    // With a key, a retry records nothing more.
    recordTouch: (name, touch) =>
      postRepeatable(`${run(name)}/touches`, { ...touch, key: touch?.key ?? crypto.randomUUID() }),
    getCheckpointedRun: (agent, name) => get(checkpointedRunPath(name), { agent }),
    listCheckpointedRuns: (query) => get("/v1/checkpointed-runs", query),
    async closeCycle(agent, label) {
      await postRepeatable("/v1/cycles/close", { agent, cycle: label });
    },

    listStandings: (query) => get("/v1/standings", query),
    promote: (input) => post("/v1/standings/promote", input),
    signPromotion: (input) => post("/v1/standings/sign", input),
    demote: (input) => items((input?.to ? postRepeatable : post)("/v1/standings/demote", input)),
    getReceipt: (id) => get(receipt(id)),
    listReceipts: (query) => get("/v1/receipts", query),
    recomputeReceipt: (id) => get(`${receipt(id)}/recomputation`),

    getOverview: (query) => get("/v1/reports/overview", query),
    getQueueSizes: () => get("/v1/reports/queues"),
    getActionReport: (action) => get("/v1/reports/action", action),
    getScorecard: (query, options) =>
      withProgress(transport, { method: "GET", path: "/v1/scorecard", query: fieldsOf(query) }, options),

    addVersion: (input) => post("/v1/versions", input),
    retireVersion: (input) => postRepeatable("/v1/versions/retire", input),
    listVersions: (query) => get("/v1/versions", query),

    recordBoardResult(input) {
      // Each trace has the size limit to itself, and the policy has its own.
      const { traces, policy, ...rest } = input ?? {};
      const body = {
        ...fieldsOf(rest),
        policy,
        traces: Array.isArray(traces) ? traces.map((each) => snapshot(each, "trace")) : traces,
      };
      return transport.json({ method: "POST", path: "/v1/board/results", body });
    },
    getBoardResult: (id) => get(board("results", id)),
    listBoardResults: (query) => get("/v1/board/results", query),
    listEvaluators: (query) => get("/v1/board/evaluators", query),
    signEvaluator: (id, input) => post(`${board("evaluators", id)}/sign`, input),
    revokeEvaluator: (id, input) => postRepeatable(`${board("evaluators", id)}/revoke`, input),
    listTraces: (query) => get("/v1/board/traces", query),
    getTrace: (id) => get(board("traces", id)),
    reviewTrace: (id, review) => post(`${board("traces", id)}/review`, review),
    eraseTraces: (input) => postRepeatable("/v1/board/traces/erase", input),
    listFailureModes: (query) => get("/v1/board/failure-modes", query),
    setFailureMode: (input) => post("/v1/board/failure-modes", input),

    listEvals: (query) => get("/v1/evals", query),
    openEvalCycle: (input) => postRepeatable("/v1/evals/cycles", input),
    listEvalCalls: (id, query) => get(`${cycle(id)}/calls`, query),
    recordEvalScores(id, scores) {
      // Each item has the size limit to itself.
      const { kept, verdicts, ...rest } = scores ?? {};
      const each = (list: unknown): unknown => (Array.isArray(list) ? list.map((item) => fieldsOf(item)) : list);
      const body = { ...fieldsOf(rest), kept: each(kept), verdicts: each(verdicts) };
      return transport.json({ method: "POST", path: `${cycle(id)}/scores`, body, repeatable: true });
    },
    abandonEvalCycle: (id, input) => postRepeatable(`${cycle(id)}/abandon`, input),
    getEvalCycle: (id) => get(cycle(id)),
    listEvalCycles: (query) => get("/v1/evals/cycles", query),
    listEvalItems: (query) => get("/v1/evals/items", query),
    labelEvalItem: (id, label) => post(`/v1/evals/items/${step(id, "id")}/label`, label),
    eraseEvalItems: (id) => postRepeatable(`${cycle(id)}/erase`),
    testChecks: (action) => postRepeatable("/v1/evals/test-checks", action),

    openChallenge: (input) => post("/v1/challenges", input),
    getChallenge: (id) => get(challenge(id)),
    listChallenges: (query) => get("/v1/challenges", query),
    listChallengeCalls: (id, query) => get(`${challenge(id)}/calls`, query),
    addChallengePairs(id, pairs) {
      // Each side has the size limit to itself.
      const body = { pairs: Array.isArray(pairs) ? pairs.map((pair) => fieldsOf(pair)) : null };
      return transport.json({ method: "POST", path: `${challenge(id)}/pairs`, body, repeatable: true });
    },
    pairChallengeCalls: (id) => postRepeatable(`${challenge(id)}/pair-calls`),
    listChallengePairs: (id, query) => get(`${challenge(id)}/pairs`, query),
    judgeChallengePair: (pair, judgment) => post(`/v1/challenges/pairs/${step(pair, "id")}/judgment`, judgment),
    scoreChallengePairs: (id, scores) => post(`${challenge(id)}/scores`, scores),
    signChallenge: (id, input) => post(`${challenge(id)}/sign`, input),
    withdrawChallenge: (id, input) => post(`${challenge(id)}/withdraw`, input),
    eraseChallengePairs: (id) => postRepeatable(`${challenge(id)}/erase`),

    stop: (input) => items(postRepeatable("/v1/stops", input)),
    resume: (input) => items(post("/v1/stops/resume", input)),
    listStops: () => get("/v1/stops"),

    applyPolicy: (policy) => transport.json({ method: "PUT", path: "/v1/policy", body: policy }),
    getPolicy: (query) => get("/v1/policy", query),
    listPolicyVersions: (query) => get("/v1/policy/versions", query),

    getIdentity: () => get("/v1/identity"),
    createToken: (input) => post("/v1/tokens", input),
    listTokens: (query) => get("/v1/tokens", query),
    revokeToken: (id, input) => postRepeatable(`/v1/tokens/${step(id, "id")}/revoke`, input),

    listDeliveries: (query) => get("/v1/deliveries", query),
    testDelivery: (input) => post("/v1/deliveries/test", input),

    listEvents: (query) => get("/v1/events", query),
    watchEvents: (options) => watchEvents(transport, closing, options),

    verify: ({ onProgress, ...proofs } = {}) => postLong("/v1/ledger/verify", proofs, { onProgress }),
    rebuild: (options) => withProgress(transport, { method: "POST", path: "/v1/ledger/rebuild" }, options),
    erase: (input, options) => postLong("/v1/ledger/erase", input, options),
    eraseExpired: (options) => postLong("/v1/ledger/erase-expired", {}, options),
    signCheckpoint: () => postRepeatable("/v1/ledger/signed-checkpoints"),
    exportEvents: (query) => postRepeatable("/v1/ledger/export", query),
  };
}
