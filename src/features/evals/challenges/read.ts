import * as z from "zod";
import type { Challenge, ChallengeQuery } from "../../../api/challenges.js";
import type { Page } from "../../../api/common.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput } from "../../../core/input.js";
import { viewedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { receiptView } from "../../../core/standings/receipts.js";
import { RECEIPTS } from "../../../core/standings/tables.js";
import { countPairs, isScored } from "../../../ladder/challenges/marks.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { pairsNeeded } from "../../../ladder/challenges/test.js";
import { signersOf } from "../../../ladder/signatures.js";
import { counted } from "../../../ladder/wording.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { describeEnd, prospectOf, requireChallenge, scorersFor } from "./lookup.js";
import { MAX_PAIRS } from "./send.js";
import { CHALLENGES } from "./tables.js";

export const challengeQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  open: z.boolean().optional(),
  ...paging,
});

export async function getChallenge({ store, identity }: Session, id: string): Promise<Challenge> {
  authorize(identity, "read evidence");
  return store.read(async (view) => challengeView(view, await requireChallenge(view, identity, id)));
}

export async function listChallenges(
  { store, identity }: Session,
  input: ChallengeQuery = {},
): Promise<Page<Challenge>> {
  authorize(identity, "read evidence");
  const { agent, action, open, ...page } = parseInput(challengeQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["agent = ?", agent],
    ["action = ?", action],
    open ? ["status = ?", "open"] : undefined,
    visibleTo(identity),
  ];
  return store.read((view) => viewedPage(view, CHALLENGES, filters, { ...page, descending: true }, challengeView));
}

export async function currentView(view: View, id: string): Promise<Challenge> {
  return challengeView(view, await view.rows.require(CHALLENGES, id));
}

async function challengeView(view: View, state: ChallengeState): Promise<Challenge> {
  const { by, agent, action, challenger, incumbent, rung, success, margin, confidence, attempt, marks, end } = state;
  return {
    ...{ id: state.challenge, time: isoTime(state.time), by, agent, action, challenger, incumbent },
    ...{ rung, success, margin, confidence, attempt },
    pairs: { total: marks.length, ...countPairs(marks), by_scorers: [...marks].filter(isScored).length },
    ...(end ? await ending(view, end) : await outlook(view, state)),
  };
}

type Progress = Pick<
  Challenge,
  "status" | "pairs_needed" | "blockers" | "scorers" | "signed_by" | "receipt" | "summary"
>;

async function ending(view: View, end: NonNullable<ChallengeState["end"]>): Promise<Progress> {
  const receipt = end.status === "won" ? await receiptView(view, await view.rows.require(RECEIPTS, end.receipt)) : null;
  return {
    status: end.status,
    pairs_needed: 0,
    blockers: [],
    scorers: [],
    signed_by: receipt?.signed_by ?? [],
    receipt: receipt?.id ?? null,
    summary: receipt?.summary ?? describeEnd(end),
  };
}

async function outlook(view: View, state: ChallengeState): Promise<Progress> {
  const prospect = await prospectOf(view, state);
  const to = prospect?.to ?? state.rung;
  const pairs_needed = pairsNeeded(state);
  const { unjudged } = countPairs(state.marks);
  const waiting = unjudged > 0 ? ` (${unjudged} waiting to be judged)` : "";
  const blockers: Challenge["blockers"] = prospect?.blockers ?? [
    { code: "retired", message: "the action has left the policy" },
  ];
  const hopeless = state.marks.length - unjudged + pairs_needed > MAX_PAIRS ? ", more than it has room for" : "";
  if (pairs_needed > 0)
    blockers.unshift({
      code: "evidence",
      message: `it needs ${counted(pairs_needed, "more clean pair")}${waiting}${hopeless}`,
    });
  const ready = blockers.length === 0;
  return {
    status: ready ? "ready" : "open",
    pairs_needed,
    blockers,
    scorers: (await scorersFor(view, state))?.names ?? [],
    signed_by: signersOf(state.signatures, { to, grant: false }, view.now),
    receipt: null,
    summary: ready
      ? `Ready to sign for ${to}.`
      : `Not yet ${to}: ${blockers.map(({ message }) => message).join("; ")}.`,
  };
}
