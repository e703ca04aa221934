import type { Json, JsonObject } from "../../../api/common.js";
import type { Dial, EvalDefinition } from "../../../api/eval-definitions.js";
import type { ItemScore } from "../../../api/evals.js";
import { withoutFields } from "../../../policy/evals.js";
import { quoted } from "../../../policy/wording.js";
import type { Panel } from "../judges/contract.js";
import type { Check } from "./checks.js";
import { fieldAt } from "./fields.js";
import { noScore } from "./finding.js";

/** An eval, ready to score. */
export interface Scorers {
  definition: EvalDefinition;
  checks: Check[];
  /** Null where there are no dials. */
  panel: Panel | null;
}

/** The scores of one item by the named scorers: checks first, then dials. A null item gets none. */
export async function scoreItem(
  scorers: Scorers,
  item: JsonObject | null,
  names: readonly string[],
  options: { fresh?: boolean; reported?: Record<string, number> } = {},
): Promise<ItemScore[]> {
  const checks = scorers.checks.filter(({ name }) => names.includes(name));
  const dials = scorers.definition.dials.filter(({ name }) => names.includes(name));
  if (item === null)
    return [...checks, ...dials].map(({ name }) => noScore(name, "the item was erased or never reported"));
  const scores: ItemScore[] = [];
  for (const check of checks) scores.push(await check.score(item, options.reported));
  return dials.length === 0 ? scores : [...scores, ...(await judge(scorers, item, dials, options.fresh))];
}

async function judge({ definition, panel }: Scorers, item: JsonObject, dials: Dial[], fresh?: boolean) {
  const shown = withoutFields(item, definition.hide);
  const lacking = ({ name }: Dial, field: string): ItemScore => noScore(name, `the item has no field ${quoted(field)}`);
  const text = definition.text === null ? shown : fieldAt(shown, definition.text);
  if (text === null) return dials.map((dial) => lacking(dial, definition.text ?? ""));
  const sources = new Map<string, Json>();
  const unsourced: ItemScore[] = [];
  const asked = dials.filter((dial) => {
    if (dial.kind !== "groundedness") return true;
    const found = fieldAt(shown, dial.sources);
    if (found === null) unsourced.push(lacking(dial, dial.sources));
    else sources.set(dial.name, found);
    return found !== null;
  });
  const judged = panel && asked.length > 0 ? await panel.score({ text, sources }, asked, { fresh }) : [];
  return dials.flatMap(({ name }) => [...judged, ...unsourced].filter((score) => score.name === name));
}
