import type { Erasure } from "../../api/audit.js";
import type { Exported } from "../../features/audit/write-export.js";
import { fields } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export const UNSIGNED_WARNING: Text = toned(
  "yellow",
  "The export is not signed, so it proves nothing about its origin. Signing needs RUNGS_SIGNING_KEY where the ledger is opened.",
);

export function keyPairView(pair: { private_key: string; public_key: string; key: string }): Text[] {
  return [
    "Made a signing key.",
    ...fields([
      ["Private", pair.private_key, "Name it in RUNGS_SIGNING_KEY. Keep it from whoever can write the database."],
      ["Public", pair.public_key, "Give it to your auditors."],
      ["Key", pair.key],
    ]),
  ];
}

export function exportedView(file: string, { checkpoint, content, signed }: Exported): Text[] {
  const how = `${content ? "with" : "without"} content${signed ? ", signed" : ""}`;
  return [
    `Exported ${count(checkpoint.events, "event")} to ${file}, ${how}.`,
    ...(signed ? [] : wrap(UNSIGNED_WARNING)),
  ];
}

export function erasureView({ erased, open, open_decisions }: Erasure): Text[] {
  const done = erased === 0 ? "Nothing was erased." : `Erased the content of ${count(erased, "event")}.`;
  if (open === 0) return [erased === 0 ? "There was no content to erase." : done];
  const unlisted = open - open_decisions.length;
  return [
    done,
    ...wrap(toned("yellow", `Left as they are until they finish: ${count(open, "open call")}. Erase again then.`)),
    ...open_decisions.map((id) => `  ${id}`),
    ...(unlisted > 0 ? [`  and ${number(unlisted)} more`] : []),
  ];
}
