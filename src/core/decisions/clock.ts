import { RungsError } from "../../api/errors.js";
import type { View } from "../../store/transaction.js";
import { isoTime } from "../input.js";

const TOLERANCE_MINUTES = 5;

/** The ledger's time stands still until the clock catches up, and meanwhile no approval would lapse. */
export function clockFault({ now, clock }: View): RungsError | null {
  if (now - clock <= TOLERANCE_MINUTES * 60_000) return null;
  return new RungsError(
    "store_unavailable",
    `The clock says ${isoTime(clock)}, more than ${TOLERANCE_MINUTES} minutes behind the ledger's time of ${isoTime(now)}. ` +
      "Either this clock is slow or an earlier write had a fast one. No deadline can pass, so no call is decided until they agree.",
  );
}
