import type { Verification } from "../../api/administration.js";
import { fields } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";

export function verificationView({ ok, events, receipts, erased, head, first_bad }: Verification): Text[] {
  return [
    ok ? toned("green", "The ledger verifies.") : toned("red", "The ledger does not verify."),
    ...fields([
      ["First bad", first_bad && toned("red", `event ${first_bad.event}: ${first_bad.problem}`)],
      ["Events", `${number(events)} sound${erased > 0 ? `, ${number(erased)} with content erased on record` : ""}`],
      ["Receipts", `${number(receipts)} recomputed`],
      [ok ? "Head" : "Last sound", head],
    ]),
  ];
}
