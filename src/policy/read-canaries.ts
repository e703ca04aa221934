import { conditionProblems, valueProblems } from "./cel-problems.js";
import type { ActionPolicy, CanaryFault } from "./policy.js";
import { type Layout, layout } from "./schema.js";
import { Section } from "./section.js";
import { quoted } from "./wording.js";

const MAX_FAULTS = 20;
const VARIABLES = ["tool", "args", "context"];

export function readCanaries(action: Section<Layout["action"]>, redact: string[]): Pick<ActionPolicy, "canaries"> {
  const entry = action.entry("canaries");
  if (!entry) return {};
  const canaries = new Section(layout().canaries, entry, "canaries", action.problems);
  const faults = canaries.sections("faults", layout().fault, "a fault").map((fault) => readFault(fault, redact));
  if (canaries.has("faults") && (faults.length === 0 || faults.length > MAX_FAULTS)) {
    const fix = "List the mistakes that most need a person to catch them.";
    canaries.report("faults", { message: `faults must have 1 to ${MAX_FAULTS} entries`, fix });
  }
  return { canaries: { share: canaries.get("share"), faults } };
}

function readFault(fault: Section<Layout["fault"]>, redact: string[]): CanaryFault {
  const set = fault.named("set").map(({ key: field, offset, node }) => {
    const value = node.kind === "scalar" ? node.text.trim() : "";
    if (value === "" && node.kind !== "broken") {
      const fix = "Write one, such as args.amount * 10. Put a list or a map in single quotes.";
      fault.problems.add(offset, { message: `${quoted(field)} needs a CEL expression`, fix });
    }
    for (const problem of value === "" ? [] : valueProblems(value, VARIABLES))
      fault.problems.add(node.offset, { ...problem, message: `set: ${problem.message}` });
    if (redact.some((hidden) => field.split(".").includes(hidden) || `${field}.`.startsWith(`${hidden}.`))) {
      const message = `${quoted(field)} is redacted, so no reviewer could see a fault in it`;
      fault.problems.add(offset, { message, fix: "Change a field that reviewers are shown." });
    }
    return { field, value };
  });
  if (fault.has("set") && set.length === 0)
    fault.report("set", { message: "set changes no argument", fix: "Write it like { amount: args.amount * 10 }." });
  const bad_if = fault.written("bad_if")?.trim() ?? null;
  for (const problem of bad_if === null ? [] : conditionProblems(bad_if, VARIABLES))
    fault.report("bad_if", { ...problem, message: `bad_if: ${problem.message}` });
  return { why: fault.get("why")?.trim() ?? "", set, bad_if };
}
