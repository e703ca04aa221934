import { structuredPatch } from "diff";
import { type ReactElement, useMemo } from "react";
import { Notice } from "../../ui/notice.js";
import { Text } from "../../ui/text.js";

const MAX_LINES_CHANGED = 2000;
const LINE_KINDS: Record<string, "ins" | "del"> = { "+": "ins", "-": "del" };

export function Source({ text }: { text: string }): ReactElement {
  return (
    <pre className="card source">
      <Text lines>{text.replaceAll("\r\n", "\n")}</Text>
    </pre>
  );
}

export function Difference({ before, after }: { before: string; after: string }): ReactElement {
  const patch = useMemo(
    () =>
      structuredPatch("", "", before, after, "", "", {
        context: 4,
        stripTrailingCr: true,
        maxEditLength: MAX_LINES_CHANGED,
      }),
    [before, after],
  );
  if (!patch) return <Notice>Over 2,000 lines differ, which is too many to compare here.</Notice>;
  const lines = patch.hunks.flatMap(({ newStart, lines: own }) => [
    `From line ${newStart}`,
    ...own.filter((line) => !line.startsWith("\\")),
  ]);
  return (
    <pre className="card source">
      {lines
        .map((line, at) => ({
          line: line.replace(/\r$/, ""),
          place: at + 1,
          Kind: LINE_KINDS[line.charAt(0)] ?? ("span" as const),
        }))
        .map(({ line, place, Kind }) => (
          <Kind key={place} className={line.startsWith("From") ? "line muted" : "line"}>
            <Text lines>{line}</Text>
          </Kind>
        ))}
    </pre>
  );
}
