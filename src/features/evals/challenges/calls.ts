import * as z from "zod";
import type { ChallengeCall, PairsAdded } from "../../../api/challenges.js";
import type { Page, PageQuery } from "../../../api/common.js";
import { authorize } from "../../../core/access/roles.js";
import { DECISIONS } from "../../../core/decisions/tables.js";
import { paging, parseInput } from "../../../core/input.js";
import { boundedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { idFloor } from "../../../ledger/ids.js";
import { type Filter, findPage } from "../../../store/paging.js";
import type { StoreAccess } from "../../../store/store.js";
import type { View } from "../../../store/transaction.js";
import { recordPairs } from "./add.js";
import { requireOpen } from "./lookup.js";
import { currentView } from "./read.js";
import { MAX_PAIRS, PAIRS_AT_ONCE } from "./send.js";
import { type Asked, askedIn, inputHash, type Sides, sidesOfCalls } from "./sides.js";
import { inputsSpent } from "./tables.js";

/** How long one version's call waits for the other's, before that one is taken to have produced nothing. */
const PATIENCE_MS = 10 * 60_000;

export const callQuery = z.strictObject(paging);

export async function listChallengeCalls(
  { store, identity }: Session,
  id: string,
  input: PageQuery = {},
): Promise<Page<ChallengeCall>> {
  authorize(identity, "run evals");
  const page = parseInput(callQuery, input);
  return store.read(async (view) => {
    const state = await requireOpen(view, identity, id);
    const { agent, action, incumbent } = state;
    const isSpent = await inputsSpent(view.rows, state);
    const calls: Filter = ["action = ? AND agent = ? AND version = ?", action, agent, incumbent];
    return boundedPage(view, DECISIONS, [calls], page, async (_, row) => {
      const asked = await askedIn(view, row);
      return asked && !(await isSpent(inputHash(view, asked.context)))
        ? { decision: row.id, input: asked.context }
        : null;
    });
  });
}

/** The first call of each version on one input, so that asking again buys nothing. */
interface Match {
  time: number;
  incumbent?: string;
  challenger?: string;
  paired: boolean;
}

export async function pairChallengeCalls({ store, identity }: Session, id: string): Promise<PairsAdded> {
  authorize(identity, "run evals");
  const { state, now } = await store.read(async (view) => ({
    state: await requireOpen(view, identity, id),
    now: view.now,
  }));
  const due = dueMatches(await matchCalls(store, state), now).slice(0, MAX_PAIRS - state.marks.length);
  let added = 0;
  for (let first = 0; first < due.length; first += PAIRS_AT_ONCE) {
    added += await store.write(async (tx) => {
      const pairs: Sides[] = [];
      for (const match of due.slice(first, first + PAIRS_AT_ONCE)) {
        const [incumbent, challenger] = [await askedBy(tx, match.incumbent), await askedBy(tx, match.challenger)];
        const input = (incumbent ?? challenger)?.context;
        if (input) pairs.push(sidesOfCalls(input, incumbent, challenger));
      }
      return recordPairs(tx, await requireOpen(tx, identity, id), pairs, identity.name);
    });
  }
  return { added, repeated: 0, challenge: await store.read((view) => currentView(view, id)) };
}

async function askedBy(view: View, id: string | undefined): Promise<Asked | null> {
  return id === undefined ? null : askedIn(view, await view.rows.require(DECISIONS, id));
}

async function matchCalls(store: StoreAccess, state: ChallengeState): Promise<Match[]> {
  const { agent, action, incumbent, challenger } = state;
  const calls: Filter[] = [
    ["action = ? AND agent = ? AND version IN (?, ?)", action, agent, incumbent, challenger],
    ["key >= ?", idFloor("dec", state.time)],
  ];
  const matches = new Map<string, Match>();
  for (let after: string | null | undefined; after !== null; ) {
    const page: PageQuery = { after };
    after = await store.inspect(async (view) => {
      const found = await findPage(view.rows, DECISIONS, calls, page);
      const isSpent = await inputsSpent(view.rows, state);
      for (const row of found.items) {
        const whose = row.version === incumbent ? "incumbent" : "challenger";
        const asked = whose === "challenger" && row.rung !== "shadow" ? null : await askedIn(view, row);
        if (!asked) continue;
        const input = inputHash(view, asked.context);
        const match = matches.get(input) ?? {
          time: row.time,
          paired: await isSpent(input),
        };
        match[whose] ??= row.id;
        matches.set(input, match);
      }
      return found.next;
    });
  }
  return [...matches.values()];
}

/**
 * From the first input that the challenger took up, since it may be deployed some time after the opening. They stop at
 * the first that still waits for a side, so that its failures cannot fall behind its successes.
 */
function dueMatches(matches: readonly Match[], now: number): Match[] {
  const first = matches.findIndex(({ challenger }) => challenger !== undefined);
  const open = first === -1 ? [] : matches.slice(first).filter(({ paired }) => !paired);
  const waiting = open.findIndex(
    ({ time, incumbent, challenger }) => !(incumbent && challenger) && now < time + PATIENCE_MS,
  );
  return waiting === -1 ? open : open.slice(0, waiting);
}
