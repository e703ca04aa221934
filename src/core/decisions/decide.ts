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
import { isOthersShadow, requireInReach } from "./other-versions.js";
import { prefetchCall } from "./prefetch.js";
import { fingerprintsOf } from "./repeat-folds.js";
import { type CallRequest, prepareCall } from "./request.js";
import { DECISIONS, type DecisionRow, isWaiting, KEYS, REPEATS, scopedKey } from "./tables.js";
import { assumeResult, isApprovedOtherwise, referToEdit } from "./yes-or-no.js";

interface DecideOptions {
  signal?: AbortSignal;
  requireCaller?: () => void;
  resumes?: string;
  /** For a caller that can only run what it asked for. An edit is then released only to a call that carries it. */
  verbatim?: boolean;
  /** For a caller that reports no results. A release is then closed at once, and cannot turn `unknown`. */
  unreported?: boolean;
}

/** Stands between a call and the gate, under the lock. It names the decision to reach, or answers null for none. */
export type Interposer = (
  tx: Transaction,
  fingerprint: string,
  ask: (which: { resumes: string } | { key: string }) => Promise<Answer>,
) => Promise<Answer | null>;

export function decide(session: Session, agent: string, call: Call, options?: DecideOptions): Promise<Decision>;
export function decide(
  session: Session,
  agent: string,
  call: Call,
  options: DecideOptions & { interpose: Interposer },
): Promise<Decision | null>;
export async function decide(
  { store, identity, waiting }: Session,
  agent: string,
  call: Call,
  { signal, requireCaller, resumes, verbatim, unreported, interpose }: DecideOptions & { interpose?: Interposer } = {},
): Promise<Decision | null> {
  authorize(identity, "put calls to the gate", agent);
  const request = prepareCall(agent, identity.name, call);
  signal?.throwIfAborted();
  const askGate = async (tx: Transaction, answers: UrlAnswers, id?: string, key = request.key): Promise<Answer> => {
    const hashes = hashesOf(tx, request.text, key);
    const prior = await priorOf(tx, request, hashes, id);
    if (verbatim && prior && isApprovedOtherwise(prior, hashes)) return { reply: await referToEdit(tx, prior) };
    const answer = await (prior ? askAgain(tx, prior, request, answers) : decideNewCall(tx, request, hashes, answers));
    return unreported && "reply" in answer ? { reply: await assumeResult(tx, answer.reply) } : answer;
  };
  const askOnce = (tx: Transaction, answers: UrlAnswers, id: string | undefined): Promise<Answer | null> =>
    interpose
      ? interpose(tx, fingerprintOf(tx, request.text), (which) =>
          "key" in which ? askGate(tx, answers, id, which.key) : askGate(tx, answers, which.resumes),
        )
      : askGate(tx, answers, id);
  const first = (): Promise<Decision | null> =>
    untilAnswered(
      store,
      signal,
      (tx, answers) => {
        requireCaller?.();
        return askOnce(tx, answers, resumes);
      },
      prefetchCall(request),
    );
  if (request.wait === 0) return first();

  const deadline = performance.now() + request.wait * 1000;
  return waiting.admit(identity.name, async () => {
    let reply = await first();
    while (reply?.verdict === "hold" && performance.now() < deadline && (await waiting.wait(reply, deadline, signal))) {
      const hold: Decision = reply;
      reply = await untilAnswered(store, signal, (tx, answers) => askOnce(tx, answers, hold.id)).catch(
        (error: unknown) => (signal?.aborted ? hold : Promise.reject(error)),
      );
    }
    return reply;
  });
}

async function untilAnswered(
  store: StoreAccess,
  signal: AbortSignal | undefined,
  ask: (tx: Transaction, answers: UrlAnswers) => Promise<Answer | null>,
  prefetch?: Prefetch,
): Promise<Decision | null> {
  const answers: UrlAnswers = new Map();
  for (;;) {
    const answer = await store.write(async (tx) => {
      // Leave to run is given once, so none is spent on a caller that went away while it was queued.
      signal?.throwIfAborted();
      // Returned, since a store failure thrown here would also fail the stops and demotions in this batch.
      return clockFault(tx) ?? ask(tx, answers);
    }, prefetch);
    if (answer instanceof RungsError) throw answer;
    if (answer === null || "reply" in answer) return answer?.reply ?? null;
    await askUrls(answer.pending, answers, signal);
  }
}

type Hashes = { fingerprint: string; key: string | null };

function hashesOf(tx: Transaction, text: string, key: string | null): Hashes {
  return { fingerprint: fingerprintOf(tx, text), key: key === null ? null : tx.keyed.fingerprint("key", key) };
}

async function priorOf(
  tx: Transaction,
  request: CallRequest,
  { fingerprint, key }: Hashes,
  id: string | undefined,
): Promise<DecisionRow | null> {
  const prior = await (id !== undefined
    ? priorById(tx, request, id, fingerprint)
    : key === null
      ? priorByCall(tx, request, fingerprint)
      : priorByKey(tx, request, key, fingerprint));
  if (prior) await requireInReach(tx, request, prior);
  return prior;
}

/** The caller must still know the call, since the reply may hold what `redact` hides from everyone else. */
async function priorById(tx: Transaction, request: CallRequest, id: string, fingerprint: string): Promise<DecisionRow> {
  const prior = await tx.rows.get(DECISIONS, id);
  const known = prior?.agent === request.agent && fingerprintsOf(prior).includes(fingerprint);
  if (known && !(await isOthersShadow(tx, request, prior))) return prior;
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
  if (await isOthersShadow(tx, request, prior)) return null;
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
  if (await isOthersShadow(tx, request, prior)) return null;
  if (prior.state === "shadowed") return prior.seq >= startOf(await findRun(tx, request)) ? prior : null;
  return prior.state === "released" ? prior : null;
}
