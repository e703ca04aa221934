import * as z from "zod";
import type { Page } from "../../../api/common.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { Eval, Scorer } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { isoTime, name, parseInput } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import { actionKey, MOVES, trustBookOf } from "../../../core/scores/tables.js";
import type { Session } from "../../../core/session.js";
import { agreementOf, countVerdicts } from "../../../ladder/scores/agreement.js";
import { trustIn, vouching } from "../../../ladder/scores/trust.js";
import type { TrustBook } from "../../../ladder/scores/trust-book.js";
import { evalWarnings, isDial, type ScorerDefinition, scorersOf } from "../../../policy/evals.js";
import { countRows } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { visibleEvals } from "./lookup.js";
import { ITEMS } from "./tables.js";

const COUNTED_UP_TO = 10_000;

export const evalQuery = z.strictObject({ agent: name.optional() });

export async function listEvals({ store, identity }: Session, input: { agent?: string } = {}): Promise<Page<Eval>> {
  authorize(identity, "read evidence");
  const { agent } = parseInput(evalQuery, input);
  authorize(identity, "read evidence", agent);
  return store.read(async (view) => {
    const evals: Eval[] = [];
    for (const definition of await visibleEvals(view, identity))
      if ((agent ?? definition.agent) === definition.agent) evals.push(await evalView(view, definition));
    return { items: structuredClone(evals), next: null };
  });
}

async function evalView(view: View, definition: EvalDefinition): Promise<Eval> {
  const { name, agent, action } = definition;
  const book = await trustBookOf(view.rows, definition);
  const { false_pass, agreement, note } = vouching(book, definition);
  const thresholds = (await requireAction(view, definition)).action.bar.scores ?? [];
  const moves = (await view.rows.get(MOVES, actionKey(definition)))?.moves ?? [];
  const unbarred =
    thresholds.length === 0 ? [`The bar of ${action} has no \`scores\`, so no cycle can miss a threshold.`] : [];
  return {
    name,
    agent,
    action,
    definition,
    thresholds,
    moves: moves.map(({ agent: _, action: __, ...move }) => ({ ...move, time: isoTime(move.time) })),
    scorers: scorersOf(definition).map((scorer) => scorerView(book, definition, scorer)),
    evidence: { counts: false_pass !== null, agreement, note },
    awaiting_labels: await countRows(
      view.connection,
      ITEMS,
      [["awaiting = ? AND agent = ?", name, agent]],
      COUNTED_UP_TO,
    ),
    warnings: [...evalWarnings(definition), ...unbarred],
  };
}

function scorerView(book: TrustBook, definition: EvalDefinition, scorer: ScorerDefinition): Scorer {
  const { state, pairs, agreement, needs } = trustIn(book, definition, scorer);
  const { level, recall } = state;
  const alone = (name: string): Scorer["judges"][number] => {
    const own = pairs.flatMap(({ person, judges }) =>
      judges.filter(([by]) => by === name).map(([, judge]) => ({ person, judge })),
    );
    return { judge: name, agreement: agreementOf(countVerdicts(own)) };
  };
  return {
    name: scorer.name,
    kind: isDial(scorer) ? "dial" : "check",
    level,
    since: isoTime(state.history.at(-1)?.time ?? null),
    agreement,
    judges: isDial(scorer) ? definition.panel.map(({ name }) => alone(name)) : [],
    recall: recall && { caught: recall.of - recall.missed.length, of: recall.of, missed: recall.missed },
    needs,
    history: state.history.map((change) => ({ ...change, time: isoTime(change.time) })),
  };
}
