import type { PairInput } from "../../../api/challenges.js";
import type { Json, JsonObject } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { snapshot } from "../../../api/json.js";
import { DECISIONS, type DecisionRow } from "../../../core/decisions/tables.js";
import { DECISION_MADE } from "../../../gate/events.js";
import type { PairAdded } from "../../../ladder/challenges/events.js";
import type { ChallengeState } from "../../../ladder/challenges/state.js";
import { joinKey } from "../../../ledger/events.js";
import { canonical } from "../../../ledger/json.js";
import { KeyedHash } from "../../../ledger/keyed.js";
import type { View } from "../../../store/transaction.js";

/** A pair before it is blinded. */
export interface Sides {
  input: Json;
  incumbent: Json;
  challenger: Json;
  decisions: string[];
}

/** What a version asked for, and not a reviewer's edit of it. */
export interface Asked {
  id: string;
  tool: string;
  args: JsonObject;
  context: JsonObject;
}

export function inputHash(view: View, input: Json): string {
  return new KeyedHash(view.head.secret).fingerprint("pair", canonical(input));
}

/** Where the challenger's side is shown. No event holds it, since those who judge may read the events. */
export function sideOf(view: View, { challenge, input }: Pick<PairAdded, "challenge" | "input">): "a" | "b" {
  return new KeyedHash(view.head.secret).draw("side", joinKey(challenge, input)) < 0.5 ? "a" : "b";
}

/** Null for a call that cannot be paired: one that was erased, has no context, or was no real call. */
export async function askedIn(view: View, row: DecisionRow): Promise<Asked | null> {
  const made = row.canary || row.state === "missed" ? null : await view.content(DECISION_MADE, row.seq);
  if (!made || Object.keys(made.context).length === 0) return null;
  return { id: row.id, tool: row.tool, args: made.args, context: made.context };
}

/** The tool is shown only where the two versions chose different ones. */
export function sidesOfCalls(input: JsonObject, incumbent: Asked | null, challenger: Asked | null): Sides {
  const differ = incumbent && challenger && incumbent.tool !== challenger.tool;
  const side = (call: Asked | null): Json => call && (differ ? { tool: call.tool, args: call.args } : call.args);
  const decisions = [incumbent, challenger].flatMap((call) => call?.id ?? []);
  return { input, incumbent: side(incumbent), challenger: side(challenger), decisions };
}

export async function sidesOf(view: View, state: ChallengeState, pair: PairInput): Promise<Sides> {
  if ("input" in pair) {
    const copy = (field: keyof typeof pair): Json => snapshot(pair[field], field);
    return { input: copy("input"), incumbent: copy("incumbent"), challenger: copy("challenger"), decisions: [] };
  }
  if ("decision" in pair) {
    const call = await requireCall(view, state, "incumbent", pair.decision);
    return { ...sidesOfCalls(call.context, call, null), challenger: snapshot(pair.challenger, "challenger") };
  }
  const incumbent = await requireCall(view, state, "incumbent", pair.decisions.incumbent);
  const challenger = await requireCall(view, state, "challenger", pair.decisions.challenger);
  if (canonical(incumbent.context) === canonical(challenger.context))
    return sidesOfCalls(incumbent.context, incumbent, challenger);
  throw new RungsError(
    "invalid_input",
    `${incumbent.id} and ${challenger.id} differ in their context, which is the input.`,
  );
}

async function requireCall(
  view: View,
  state: ChallengeState,
  whose: "incumbent" | "challenger",
  id: string,
): Promise<Asked> {
  const refuse = (fault: string): never => {
    throw new RungsError("invalid_input", `${id} ${fault}.`);
  };
  const row = await view.rows.get(DECISIONS, id);
  if (row?.agent !== state.agent || row.action !== state.action || row.version !== state[whose])
    return refuse(`is no call of ${state.action} by the ${whose}, version ${state[whose]}`);
  if (whose === "challenger" && (row.rung !== "shadow" || row.time < state.time))
    refuse("is no shadow call made since the challenge opened");
  return (await askedIn(view, row)) ?? refuse("has no context to serve as the input, or has been erased");
}
