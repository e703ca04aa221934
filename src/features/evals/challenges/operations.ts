import type { ChallengeOperations } from "../../../api/challenges.js";
import type { Session } from "../../../core/session.js";
import { addChallengePairs } from "./add.js";
import { listChallengeCalls, pairChallengeCalls } from "./calls.js";
import { judgeChallengePair, scoreChallengePairs } from "./judge.js";
import { openChallenge, withdrawChallenge } from "./open.js";
import { eraseChallengePairs, listChallengePairs } from "./pairs.js";
import { getChallenge, listChallenges } from "./read.js";
import { signChallenge } from "./sign.js";

export function challengeOperations(session: Session): ChallengeOperations {
  return {
    openChallenge: (input) => openChallenge(session, input),
    getChallenge: (id) => getChallenge(session, id),
    listChallenges: (query) => listChallenges(session, query),
    listChallengeCalls: (id, query) => listChallengeCalls(session, id, query),
    addChallengePairs: (id, pairs) => addChallengePairs(session, id, pairs),
    pairChallengeCalls: (id) => pairChallengeCalls(session, id),
    listChallengePairs: (id, query) => listChallengePairs(session, id, query),
    judgeChallengePair: (pair, judgment) => judgeChallengePair(session, pair, judgment),
    scoreChallengePairs: (id, scores) => scoreChallengePairs(session, id, scores),
    signChallenge: (id, input) => signChallenge(session, id, input),
    withdrawChallenge: (id, input) => withdrawChallenge(session, id, input),
    eraseChallengePairs: (id) => eraseChallengePairs(session, id),
  };
}
