import type { Attention } from "../../api/standings.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { mayPass } from "../../ladder/promotion.js";
import { auditShare, isAbove } from "../../ladder/rungs.js";
import { inForce } from "../../ladder/signatures.js";
import { unjudgedUnits } from "../../ladder/standing.js";
import { counted, describeCause } from "../../ladder/wording.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { View } from "../../store/transaction.js";
import { holdsOf } from "../scores/holds.js";
import { stopOn } from "../stops/table.js";
import { earnedEvidence } from "./earning.js";
import { evalsOf } from "./evals.js";
import { receiptView } from "./receipts.js";
import { RECEIPTS, type StandingRow } from "./tables.js";

const DEMOTION_SHOWN_MS = 14 * DAY_MS;

export function isStale({ step, rung_since, stint }: StandingRow, now: number): boolean {
  return step.rung === "assisted" && now - rung_since >= stint.bar.stale_ms;
}

/** An overview asks this of every standing, so one with nothing to say must cost no query. */
export async function attentionOf(view: View, action: ActionPolicy, row: StandingRow): Promise<Attention[]> {
  const stop = await stopOn(view, row);
  const { cycle, blockers } = await holdsOf(view, action, row);
  const days = Math.floor((view.now - row.rung_since) / DAY_MS);
  const found: (Attention | false | null | undefined)[] = [
    stop && { code: "stopped", message: `Stopped by ${stop.by}: every call is denied.` },
    await recentDemotion(view, row),
    row.contradicted.includes(row.step.receipt) && {
      code: "contradicted",
      message: "A late outcome has undone the evidence that earned this rung.",
    },
    cycle?.passed === false && { code: "degraded", message: `Cycle ${cycle.cycle} was ${cycle.summary}.` },
    await climb(view, action, row, blockers[0]?.message),
    isStale(row, view.now) && {
      code: "stale",
      message: `At assisted for ${counted(days, "day")}. People still review it, so move it up or down.`,
    },
  ];
  return found.filter((each) => each !== false && each !== null && each !== undefined);
}

async function recentDemotion(view: View, row: StandingRow): Promise<Attention | null> {
  if (row.changed === false || view.now - row.rung_since >= DEMOTION_SHOWN_MS) return null;
  const receipt = await view.rows.require(RECEIPTS, row.step.receipt);
  if (receipt.from === null || !isAbove(receipt.from, receipt.to)) return null;
  const cause = describeCause(await receiptView(view, receipt));
  return { code: "demoted", message: `It came down from ${receipt.from}: ${cause}.` };
}

async function climb(
  view: View,
  action: ActionPolicy,
  row: StandingRow,
  hold: string | undefined,
): Promise<Attention | null> {
  const { attempt } = row;
  if (attempt.target === null) return null;
  const blocked = (message: string): Attention => ({ code: "blocked", message });
  if (await earnedEvidence(view, row)) {
    const signed = inForce(row.signatures ?? [], view.now)
      .filter(({ grant }) => !grant)
      .map(({ by }) => by);
    const waits = signed.length === 0 ? "waits for a signature" : `has so far been signed by ${signed.join(", ")}`;
    return { code: "ready", message: `It has met the bar for ${attempt.target}, and ${waits}.` };
  }
  const fault = mayPass(row) && ((await evalsOf(view, row))?.fault ?? hold);
  if (fault) return blocked(`Enough reviews for ${attempt.target}, but ${fault}.`);

  const passesWith = (more: number): boolean =>
    mayPass({
      ...row,
      attempt: { ...attempt, number: attempt.number ?? 1, good: attempt.good + attempt.settling + more },
    });
  const unjudged = unjudgedUnits(row);
  if (unjudged > 0 && passesWith(unjudged) && !passesWith(0))
    return blocked(`${unjudged} wait to be judged, which could be enough for ${attempt.target}.`);
  if (auditShare(action, row.step.rung) === 0 && row.lifetime.calls.total > 0 && !passesWith(0))
    return blocked(`Nothing is picked to be judged, since \`audit\` is 0, so it cannot reach ${attempt.target}.`);
  return null;
}
