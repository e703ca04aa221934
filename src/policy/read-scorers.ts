import type { Dial, ItemCheck } from "../api/eval-definitions.js";
import { conditionProblems } from "./cel-problems.js";
import type { Problems } from "./problems.js";
import { readJsonObject } from "./read-json.js";
import { layout } from "./schema.js";
import { Section } from "./section.js";
import { quoted } from "./wording.js";
import type { Entry } from "./yaml-tree.js";

const KINDS = ["schema", "phrases", "expr", "command", "url"] as const;

export function readItemCheck(entry: Entry, problems: Problems): ItemCheck {
  const name = entry.key;
  const check = new Section(layout().item_check, entry, `check ${quoted(name)}`, problems);
  const [kind, rival] = KINDS.filter((key) => check.has(key));
  if (rival)
    check.report(rival, { message: `A check has both ${kind} and ${rival}`, fix: "Split it into two checks." });
  if (KINDS.every((key) => check.lacks(key)))
    problems.add(entry.offset, {
      message: `The check ${quoted(name)} tests nothing`,
      fix: `Add one of ${KINDS.join(", ")}.`,
    });
  if (check.has("field") && check.lacks("phrases"))
    check.report("field", { message: "field applies only to phrases", fix: "Remove it." });
  if (check.has("timeout") && check.lacks("command") && check.lacks("url"))
    check.report("timeout", { message: "timeout applies only to a command or a url", fix: "Remove it." });
  if ((kind === "phrases" || kind === "command") && check.items(kind).length === 0)
    check.report(kind, { message: `${kind} is empty`, fix: "List at least one." });

  const timeout_ms = check.get("timeout");
  switch (kind) {
    case "schema":
      return { name, kind, schema: readJsonObject(check.entry(kind), problems) };
    case "phrases":
      return { name, kind, phrases: check.values(kind), field: check.get("field") ?? null };
    case "command":
      return { name, kind, command: check.list(kind).map(({ value }) => value), timeout_ms };
    case "url":
      return { name, kind, url: check.get(kind) ?? "", timeout_ms };
    default: {
      const expr = check.get("expr")?.trim();
      for (const fault of expr === undefined ? [] : conditionProblems(expr, ["item"]))
        check.report("expr", { ...fault, message: `expr: ${fault.message}` });
      return { name, kind: "expr", expr: expr ?? "" };
    }
  }
}

export function readDial(entry: Entry, problems: Problems): Dial {
  const name = entry.key;
  const dial = new Section(layout().dial, entry, `dial ${quoted(name)}`, problems);
  const [written, sources, scale] = [dial.get("rubric")?.trim(), dial.get("sources"), dial.get("scale")];
  if (written === "" || (dial.lacks("rubric") && dial.lacks("sources"))) {
    const fix = "Add a `rubric` that says what each end of the scale means, or `sources` for groundedness.";
    problems.add(entry.offset, { message: `The dial ${quoted(name)} asks nothing`, fix });
  }
  if (dial.has("sources") && dial.has("scale"))
    dial.report("scale", { message: "Groundedness is a share from 0 to 1, and has no scale", fix: "Remove it." });
  const [low, high] = dial.has("sources") ? [0, 1] : [1, scale];
  const pass = dial.get("pass") ?? Math.ceil(0.8 * high);
  if (pass <= low || pass > high)
    dial.report("pass", {
      message: `pass must be above ${low} and at most ${high}`,
      fix: "Choose a score on the scale.",
    });
  return sources === undefined
    ? { name, pass, kind: "rubric", rubric: written ?? "", scale }
    : { name, pass, kind: "groundedness", sources, rubric: written ?? null };
}
