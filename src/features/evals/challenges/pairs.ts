import * as z from "zod";
import type { Erasure } from "../../../api/audit.js";
import type { ChallengePair, PairQuery } from "../../../api/challenges.js";
import type { Page } from "../../../api/common.js";
import { authorize } from "../../../core/access/roles.js";
import { DECISIONS } from "../../../core/decisions/tables.js";
import { isoTime, paging, parseInput } from "../../../core/input.js";
import { blankContents, erasureOf } from "../../../core/integrity/blank.js";
import { boundedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { PAIR_ADDED, PAIR_JUDGED } from "../../../ladder/challenges/events.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { definitionFor } from "../ledger/lookup.js";
import { requireChallenge } from "./lookup.js";
import { sideOf } from "./sides.js";
import { awaitsPerson, CHALLENGES, PAIRS, type PairRow, pairId } from "./tables.js";

export const pairQuery = z.strictObject({ awaiting: z.enum(["judgment", "person", "scorers"]).optional(), ...paging });

export async function listChallengePairs(
  { store, identity }: Session,
  id: string,
  input: PairQuery = {},
): Promise<Page<ChallengePair>> {
  authorize(identity, "read evidence");
  const { awaiting, ...page } = parseInput(pairQuery, input);
  const filters: Filter[] = [
    ["challenge = ?", id],
    awaiting && [awaiting === "person" ? "awaiting IS NOT NULL" : "awaiting = 'judgment'"],
  ];
  return store.read(async (view) => {
    const { end } = await requireChallenge(view, identity, id);
    if (end && awaiting) return { items: [], next: null };
    return boundedPage(view, PAIRS, filters, page, async (_, row) =>
      awaiting !== "scorers" || (await awaitsScorers(view, row)) ? pairView(view, row) : null,
    );
  });
}

/** Scorers vouch only for the kind of item that they were measured on. Every other pair is left to people. */
export async function awaitsScorers(view: View, row: PairRow): Promise<boolean> {
  if (row.missing !== null || row.scored || !awaitsPerson(row)) return false;
  if (row.decisions.length === 0) return true;
  const tools = new Set<string>();
  for (const id of row.decisions) tools.add((await view.rows.require(DECISIONS, id)).tool);
  return tools.size === 1 && (await definitionFor(view, row))?.item === "args";
}

export async function pairView(view: View, row: PairRow): Promise<ChallengePair> {
  const { challenge, agent, action, erased, scored, judgment } = row;
  const side = sideOf(view, row);
  const { input = null, a = null, b = null } = (await view.content(PAIR_ADDED, row.seq)) ?? {};
  const { end } = await view.rows.require(CHALLENGES, challenge);
  return {
    ...{ id: pairId(row), challenge, agent, action, input, a, b, erased, scored },
    awaiting: end === null && awaitsPerson(row),
    judgment: judgment && {
      a: side === "a" ? judgment.challenger : judgment.incumbent,
      b: side === "b" ? judgment.challenger : judgment.incumbent,
      challenger: side,
      by: judgment.by,
      time: isoTime(judgment.time),
      reason: (await view.content(PAIR_JUDGED, judgment.seq))?.reason ?? null,
    },
  };
}

export async function eraseChallengePairs({ store, identity }: Session, id: string): Promise<Erasure> {
  authorize(identity, "administer");
  return store.write(async (tx) => {
    await requireChallenge(tx, identity, id);
    const pairs = await tx.rows.find(PAIRS, "challenge = ?", [id]);
    const events = pairs.flatMap(({ seq, judgment }) => (judgment ? [seq, judgment.seq] : [seq]));
    return erasureOf(await blankContents(tx, events, identity.name), new Set());
  });
}
