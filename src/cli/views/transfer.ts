import type { Doubts } from "../../features/audit/restore.js";
import type { Transfer, TransferOptions } from "../../features/audit/transfer.js";
import { fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { verificationView } from "./verification.js";

const LISTED = 20;
const DONE = { backup: "Backed up", restore: "Restored", copy: "Copied" };

/** The target is not named, since a URL may hold a password. */
export function transferView(purpose: TransferOptions["purpose"], transfer: Transfer): Text[] {
  const { ok, events, missed, stopped } = transfer;
  if (!ok) return [...verificationView(transfer), "Nothing was written."];
  const moment = time(transfer.time);
  const done = toned("green", `${DONE[purpose]} and verified ${count(events, "event")}, up to ${moment}.`);
  const grew = `The source gained ${count(missed, "event")} meanwhile, which the copy lacks. Stop all that writes to the source and copy again to an empty target, or treat this copy as a restore.`;
  const advice = {
    backup: "It holds the ledger's secret and content: keep it private. Go on from it only through `rungs restore`.",
    copy: "Point everything at the copy, and never write to the source again: each would release the same approvals.",
  };
  if (stopped)
    return paragraphs([done], purpose === "copy" ? wrap(toned("red", grew)) : [], checklist(moment, stopped));
  return [done, ...wrap(advice[purpose === "copy" ? "copy" : "backup"])];
}

function checklist(moment: string, { withdrawn, held }: Doubts): Text[] {
  return [
    ...wrap(toned("yellow", `Every agent is stopped. All that happened after ${moment} is forgotten, so check:`)),
    ...fields([
      ["Calls", "Those made since will run again if they are retried. End or check the runs that were under way."],
      ["Withdrawn", ...listed(withdrawn, "Approved or due to proceed, so they may have run. They are now denied:")],
      ["Held", ...listed(held, "They may have been answered, and may have run. Find out before approving:")],
      ["Unknown", "Calls that were running will turn unknown. `rungs settle` lists them."],
      ["Limits", "What was spent since is not counted."],
      ["Tokens", "Those revoked since work again. Revoke them again: `rungs token list`."],
      ["Authority", "Repeat the stops, demotions, retirements and policy changes made since."],
      ["Erasures", "Content erased since is back. Erase it again."],
      ["Signing", "A key that signed later events refuses to sign until its state file is moved. Tell your auditors."],
    ]),
    "Then run `rungs resume`.",
  ];
}

function listed(ids: string[], heading: string): string[] {
  if (ids.length === 0) return [];
  const more = ids.length > LISTED ? [`and ${number(ids.length - LISTED)} more`] : [];
  return [heading, ...ids.slice(0, LISTED), ...more];
}
