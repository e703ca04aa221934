import type { Rung } from "../../api/common.js";
import type { ActionPeriod } from "../../api/reports.js";
import { loadMarks } from "../../core/standings/mark-pages.js";
import { CYCLES, RECEIPTS, type StandingRow } from "../../core/standings/tables.js";
import { DAY_LABEL, DAY_MS, dayOf } from "../../ladder/cycles.js";
import { countMarks, isBad, isGood, MARK } from "../../ladder/marks.js";
import { successFor } from "../../ladder/rungs.js";
import { termsOf } from "../../ladder/standing.js";
import type { Terms } from "../../ladder/terms.js";
import { joinKey } from "../../ledger/events.js";
import { unseal } from "../../store/log.js";
import { keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";

const SPAN_MS = 90 * DAY_MS;
const MAX_RECEIPTS = 50;

/** Read from the counts and marks that the ladder keeps anyway, so it costs the same however many calls were made. */
export async function periodsOf(view: View, standing: StandingRow): Promise<ActionPeriod[]> {
  const { agent, action, version } = standing;
  const clause = `agent = ? AND action = ? AND version IN (?, 'default') ORDER BY key DESC LIMIT ${MAX_RECEIPTS}`;
  // The first version takes over the standing that the policy opened as `default`, with its opening receipt.
  const receipts = (await view.rows.find(RECEIPTS, clause, [agent, action, version])).filter((each) =>
    each.cause === "start" ? standing.first : each.version === version,
  );
  const stints = [...receipts.map(({ seq }) => seq), ...(standing.refrozen ?? [])].sort((one, other) => other - one);
  const periods: ActionPeriod[] = [];
  for (const stint of stints) {
    const rung = receipts.find(({ seq }) => seq <= stint)?.to;
    const began = unseal<{ terms: Terms }>(await view.event(stint));
    const terms = stint === standing.stint.id ? termsOf(standing) : began.facts.terms;
    if (rung) periods.unshift(...(await periodsOfStint(view, stint, rung, terms)));
    if (began.time < view.now - SPAN_MS) break;
  }
  return periods;
}

async function periodsOfStint(view: View, stint: number, rung: Rung, { bar, target }: Terms): Promise<ActionPeriod[]> {
  // Beside cycles that the caller labels, each day is counted under a label of its own.
  const prefix = bar.cycle === "labelled" ? DAY_LABEL : "";
  const [, , end] = keyPrefix(String(stint));
  const cycles = await view.rows.find(CYCLES, "key >= ? AND key < ? ORDER BY key", [
    joinKey(stint, prefix + dayOf(view.now - SPAN_MS)),
    prefix ? joinKey(stint, " ") : end,
  ]);
  const marks = await loadMarks(view.rows, stint, Math.max(0, ...cycles.map(({ picked }) => picked?.to ?? 0)));
  return cycles.map(({ label, units, unpicked_bad, picked }) => {
    const { from = 0, to = 0 } = picked ?? {};
    return {
      start: label.slice(prefix.length),
      rung,
      to_stay: rung === "shadow" ? null : successFor(bar, rung),
      to_climb: target && successFor(bar, target),
      units,
      good: countMarks(marks, from, to, isGood),
      bad: countMarks(marks, from, to, isBad),
      unjudged: countMarks(marks, from, to, (mark) => mark === MARK.unjudged),
      incidents: unpicked_bad,
    };
  });
}
