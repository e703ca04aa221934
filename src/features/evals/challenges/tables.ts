import type { PairAdded } from "../../../ladder/challenges/events.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import type { StandingRef } from "../../../ladder/events.js";
import type { ActionRef } from "../../../ladder/scores/events.js";
import { joinKey } from "../../../ledger/events.js";
import type { RowReader } from "../../../store/rows.js";
import { createDocumentTables } from "../../../store/schema.js";
import { documentTable } from "../../../store/table.js";

export const CHALLENGES = documentTable<ChallengeState>("challenges", (row) => row.challenge, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  challenger: (row) => row.challenger,
  status: (row) => row.end?.status ?? "open",
});

/** Only the latest challenge of a standing can be open. */
export async function latestChallenge(rows: RowReader, ref: StandingRef): Promise<ChallengeState | undefined> {
  const clause = "challenger = ? AND agent = ? AND action = ? ORDER BY key DESC LIMIT 1";
  return (await rows.find(CHALLENGES, clause, [ref.version, ref.agent, ref.action]))[0];
}

export function challengesOf(rows: RowReader, { agent, action }: ActionRef): Promise<ChallengeState[]> {
  return rows.find(CHALLENGES, "agent = ? AND action = ?", [agent, action]);
}

export interface PairRow extends PairAdded {
  seq: number;
  erased: boolean;
  scored: boolean;
  judgment: { challenger: boolean; incumbent: boolean; by: string; time: number; seq: number } | null;
}

export function pairId({ challenge, position }: Pick<PairAdded, "challenge" | "position">): string {
  return `par_${challenge.slice(4)}${position.toString(32).padStart(3, "0")}`;
}

export function awaitsPerson({ erased, judgment, missing }: PairRow): boolean {
  return !erased && judgment === null && missing !== "both";
}

export const PAIRS = documentTable<PairRow>("challenge_pairs", pairId, {
  agent: (row) => row.agent,
  challenge: (row) => row.challenge,
  input: (row) => joinKey(row.challenge, row.input),
  awaiting: (row) => (awaitsPerson(row) ? (row.scored ? "person" : "judgment") : null),
  seq: (row) => row.seq,
});

/** Whether the challenge has had an input, or its challenger has won with it: old pairs must not undo a demotion. */
export async function inputsSpent(
  rows: RowReader,
  state: ChallengeState,
): Promise<(input: string) => Promise<boolean>> {
  const clause = "challenger = ? AND agent = ? AND action = ? AND status = 'won'";
  const won = await rows.find(CHALLENGES, clause, [state.challenger, state.agent, state.action]);
  return async (input) => {
    for (const { challenge } of [state, ...won])
      if ((await rows.find(PAIRS, "input = ?", [joinKey(challenge, input)])).length > 0) return true;
    return false;
  };
}

export const CHALLENGES_MIGRATIONS = [
  createDocumentTables("challenges-1", {
    challenges: {
      columns: { agent: "text", action: "text", challenger: "text", status: "text" },
      indexes: [["challenger", "key"]],
    },
    challenge_pairs: {
      columns: { agent: "text", challenge: "text", input: "text", awaiting: "text", seq: "integer" },
      indexes: [["challenge", "key"], ["input"], ["seq"]],
    },
  }),
];
