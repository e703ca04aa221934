import type { Json } from "../../api/common.js";
import type { EvalItem, ItemScore } from "../../api/evals.js";
import { shortened } from "../../policy/wording.js";
import { type Field, fields, paragraphs, table } from "../terminal/layout.js";
import { jsonLines, type Text, toned } from "../terminal/text.js";
import { count, time } from "../terminal/words.js";
import { indent } from "../terminal/wrap.js";
import { judgmentLabel } from "./labels.js";

export function waitingView(items: EvalItem[]): Text[] {
  if (items.length === 0) return ["No items are waiting for a label."];
  return paragraphs(
    table(
      ["ID", "EVAL", "ITEM", "SINCE"],
      items.map((each) => ({ cells: [each.id, each.eval, shortened(each.name, 40), time(each.time)] })),
    ),
    [`${count(items.length, "item")} to label. \`rungs label ID\` shows one; add --good or --bad to label it.`],
  );
}

/** Nothing here says how it was scored, or why it was drawn. */
export function itemView({ id, eval: name, name: own, item, questions }: EvalItem, place?: string): Text[] {
  const linesOf = (value: Json): string[] => (typeof value === "string" ? value.split(/\r?\n/) : jsonLines(value));
  const content = Object.entries(item ?? {}).flatMap(([key, value]) => [
    toned("cyan", key),
    ...linesOf(value).flatMap((line) => indent(line)),
  ]);
  return paragraphs(
    [[toned("bold", `${name}: ${own}`), toned("dim", `  ${id}${place ? `  ${place}` : ""}`)]],
    item === null ? ["The item was erased."] : content,
    fields(
      questions.map(
        ({ name, asks }, index): Field => [`${index + 1}.`, [toned("bold", name), ": ", asks.replace(/\s+/g, " ")]],
      ),
    ),
  );
}

export function labelledView({ id, label, scores }: EvalItem): Text[] {
  const failed = label?.failed.length ? `, failing ${label.failed.join(", ")}` : "";
  return [
    [`Labelled ${id} `, judgmentLabel(label?.good === true), `${failed}.`],
    ...(scores ?? []).flatMap(scoreLines),
  ];
}

export function scoreLines({ name, value, passed, disputed, reason, judges }: ItemScore): Text[] {
  const verdict = passed === null ? "no verdict" : passed ? toned("green", "passed") : toned("red", "failed");
  const figure = judges.length > 0 && value !== null ? ` at ${Number(value.toFixed(3))}` : "";
  const why = reason ?? judges.toSorted((one, other) => one.value - other.value)[0]?.reason;
  return indent([`${name}: `, verdict, figure, disputed ? ", disputed" : "", why ? toned("dim", `  ${why}`) : ""]);
}
