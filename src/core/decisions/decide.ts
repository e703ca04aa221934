import type { Call, Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { DEFAULT_TIMES } from "../../policy/policy.js";
import type { Prefetch } from "../../store/prefetch.js";
import type { StoreAccess } from "../../store/store.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { agentPolicy, governing } from "../policies/current.js";
import { findRun, startOf } from "../runs/table.js";
import type { Session } from "../session.js";
import { askAgain } from "./ask-again.js";
import { askUrls, type UrlAnswers } from "./checks.js";
import { clockFault } from "./clock.js";
import { contextFingerprint, fingerprintOf } from "./fingerprints.js";
import { type Answer, decideNewCall } from "./first-ask.js";
import { prefetchCall } from "./prefetch.js";
import { fingerprintsOf } from "./repeat-folds.js";
import { type CallRequest, prepareCall } from "./request.js";
import { DECISIONS, type DecisionRow, isWaiting, KEYS, REPEATS, scopedKey } from "./tables.js";

export async function decide(
  { store, identity, waiting }: Session,
  agent: string,
  call: Call,
  { signal, requireCaller, resumes }: { signal?: AbortSignal; requireCaller?: () => void; resumes?: string } = {},
): Promise<Decision> {
  authorize(identity, "put calls to the gate", agent);
  const request = prepareCall(agent, identity.name, call);
  signal?.throwIfAborted();
  const first = (): Promise<Decision> =>
    untilAnswered(
      store,
      signal,
      (tx, answers) => {
        requireCaller?.();
        return resumes === undefined ? answerCall(tx, request, answers) : answerNamed(tx, request, resumes, answers);
      },
      prefetchCall(request),
    );
  if (request.wait === 0) return first();

  const deadline = performance.now() + request.wait * 1000;
  return waiting.admit(identity.name, async () => {
    let reply = await first();
    while (reply.verdict === "hold" && performance.now() < deadline && (await waiting.wait(reply, deadline, signal))) {
      const hold = reply;
      reply = await untilAnswered(store, signal, async (tx, answers) =>
        askAgain(tx, await tx.rows.require(DECISIONS, hold.id), request, answers),
      ).catch((error: unknown) => (signal?.aborted ? hold : Promise.reject(error)));
    }
    return reply;
  });
}

async function untilAnswered(
  store: StoreAccess,
  signal: AbortSignal | undefined,
  ask: (tx: Transaction, answers: UrlAnswers) => Promise<Answer>,
  prefetch?: Prefetch,
): Promise<Decision> {
  const answers: UrlAnswers = new Map();
  for (;;) {
    const answer = await store.write(async (tx) => {
      // Leave to run is given once, so none is spent on a caller that went away while it was queued.
      signal?.throwIfAborted();
      // Returned, since a store failure thrown here would also fail the stops and demotions in this batch.
      return clockFault(tx) ?? ask(tx, answers);
    }, prefetch);
    if (answer instanceof RungsError) throw answer;
    if ("reply" in answer) return answer.reply;
    await askUrls(answer.pending, answers, signal);
  }
}

async function answerCall(tx: Transaction, request: CallRequest, answers: UrlAnswers): Promise<Answer> {
  const fingerprint = fingerprintOf(tx, request.text);
  const key = request.key === null ? null : tx.keyed.fingerprint("key", request.key);
  const prior =
    key === null ? await priorByCall(tx, request, fingerprint) : await priorByKey(tx, request, key, fingerprint);
  return prior ? askAgain(tx, prior, request, answers) : decideNewCall(tx, request, { fingerprint, key }, answers);
}

/** The caller must still know the call, since the reply may hold what `redact` hides from everyone else. */
async function answerNamed(tx: Transaction, request: CallRequest, id: string, answers: UrlAnswers): Promise<Answer> {
  const prior = await tx.rows.get(DECISIONS, id);
  if (prior?.agent === request.agent && fingerprintsOf(prior).includes(fingerprintOf(tx, request.text))) {
    return askAgain(tx, prior, request, answers);
  }
  throw new RungsError("conflict", `resumes: ${id} is not a decision on this call.`);
}

async function priorByKey(
  tx: Transaction,
  request: CallRequest,
  key: string,
  fingerprint: string,
): Promise<DecisionRow | null> {
  const known = await tx.rows.get(KEYS, await scopedKey(tx.rows, request, key));
  if (!known) return null;
  const prior = await tx.rows.require(DECISIONS, known.id);
  if (fingerprintsOf(prior).includes(fingerprint)) return prior;
  throw new RungsError(
    "conflict",
    `This key already names ${prior.id}, which has another tool or other arguments. A new call needs a new key.`,
  );
}

/** Without a key, the decision that an identical call still belongs to, if any. */
async function priorByCall(tx: Transaction, request: CallRequest, fingerprint: string): Promise<DecisionRow | null> {
  const repeat = await tx.rows.get(
    REPEATS,
    await scopedKey(tx.rows, request, fingerprint, contextFingerprint(tx, request)),
  );
  if (!repeat?.latest || (await agentPolicy(tx, request.agent))?.mode === "observe") return null;
  const prior = await tx.rows.require(DECISIONS, repeat.latest);
  if (isWaiting(prior) || prior.state === "expired" || prior.state === "lapsed") return prior;
  if (request.run === null) {
    // No run can end here, so a rejection binds for as long as the question could have stayed open.
    const { expires_ms } = (await governing(tx, prior))?.action ?? DEFAULT_TIMES;
    return prior.state === "rejected" && tx.now < (prior.review?.time ?? 0) + expires_ms ? prior : null;
  }
  if (prior.state === "rejected") return prior;
  if (prior.effect === "read") return null;
  if (prior.state === "shadowed") return prior.seq >= startOf(await findRun(tx, request)) ? prior : null;
  return prior.state === "released" ? prior : null;
}
