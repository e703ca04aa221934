import type { Verification } from "../../api/administration.js";
import type { LedgerPosition } from "../../api/audit.js";
import type { ExportVerification } from "../../features/audit/verify-export.js";
import { type Field, fields } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { number, time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function verificationView(verification: Verification, signed: LedgerPosition[] = []): Text[] {
  return [
    verification.ok ? toned("green", "The ledger verifies.") : toned("red", "The ledger does not verify."),
    ...fields(findings(verification, signed)),
  ];
}

export function exportVerificationView(verification: ExportVerification, kept: LedgerPosition[] = []): Text[] {
  const { ok, authenticated, content, checkpoint } = verification;
  const unproven =
    "Only self-consistency was checked: anyone could have written this file. Give --public-key to check who signed it.";
  return [
    ...(ok && !authenticated
      ? [toned("yellow", "The export is consistent with itself."), ...wrap(unproven)]
      : [ok ? toned("green", "The export verifies.") : toned("red", "The export does not verify.")]),
    ...fields([
      ...findings(verification, authenticated && checkpoint ? [...kept, checkpoint] : []),
      ["Content", content ? null : "left out of this export, so not checked"],
    ]),
  ];
}

function findings({ ok, events, receipts, erased, head, first_bad }: Verification, signed: LedgerPosition[]): Field[] {
  return [
    ["First bad", first_bad && toned("red", `event ${first_bad.event}: ${first_bad.problem}`)],
    ["Events", `${number(events)} sound${erased > 0 ? `, ${number(erased)} with content erased on record` : ""}`],
    ["Receipts", `${number(receipts)} recomputed`],
    ["Head", head],
    ["Signed", ...(ok ? signed : []).map((each) => `up to event ${number(each.events)}, at ${time(each.time)}`)],
  ];
}
