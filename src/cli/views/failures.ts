import type { FailureMode } from "../../api/board-records.js";
import { table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";

export function failuresView(modes: FailureMode[]): Text[] {
  if (modes.length === 0)
    return ["No failure mode is listed. `rungs board --record` and `rungs failures set` add them."];
  return table(
    ["AGENT", "ACTION", "DEFECT", "FREQUENCY", "MITIGATION", "LAST TESTED", "LAST RESULT"],
    modes.map(({ agent, action, defect, frequency, mitigation, last_tested, measured, note }) => ({
      cells: [
        agent,
        action,
        defect,
        frequency ?? "unknown",
        mitigation === "open" ? toned("red", mitigation) : mitigation,
        last_tested?.slice(0, 10) ?? "never",
        measured ? `${number(measured.count)} of ${number(measured.of)} trials` : "none",
      ],
      notes: note === null ? [] : [toned("dim", note)],
    })),
  );
}
