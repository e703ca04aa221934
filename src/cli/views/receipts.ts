import type { Receipt, Signing } from "../../api/standings.js";
import { isAbove } from "../../ladder/rungs.js";
import { describeCause } from "../../ladder/wording.js";
import { table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { rungLabel, subject } from "./labels.js";

export function change({ from, to, basis }: Receipt): Text {
  if (from !== null && isAbove(from, to)) return [`${from} → ${to} `, toned("red", "(demoted)")];
  return [from === null ? "starts at " : `${from} → `, rungLabel(to, basis)];
}

export function receiptsView(receipts: Receipt[]): Text[] {
  if (receipts.length === 0) return ["No receipts match."];
  return table(
    ["RECEIPT", "TIME", "ACTION"],
    receipts.map((receipt) => ({
      cells: [receipt.id, time(receipt.time), subject(receipt)],
      notes: [
        [
          change(receipt),
          toned("dim", `  ${describeCause(receipt)}`),
          receipt.contradicted ? toned("red", "  contradicted") : "",
        ],
      ],
    })),
  );
}

/** What a promotion or demotion has just done. */
export function changesView(receipts: Receipt[]): Text[] {
  return receipts.flatMap((receipt) => [
    [toned("bold", subject(receipt)), ": ", change(receipt)],
    toned("dim", `  receipt ${receipt.id}`),
  ]);
}

export function signingView({ agent, action, to, signed_by, needed, receipt }: Signing): Text[] {
  if (receipt) return changesView([receipt]);
  const waiting = `It is NOT promoted yet: ${needed} more must run the same command within a week.`;
  return wrap(`${signed_by.join(" and ")} signed for ${agent} ${action} to become ${to}. ${waiting}`);
}
