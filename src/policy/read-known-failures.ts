import type { EvalDefinition } from "../api/eval-definitions.js";
import type { ActionPolicy } from "./policy.js";
import { readJsonObject } from "./read-json.js";
import { type Layout, layout } from "./schema.js";
import type { Section } from "./section.js";
import { quoted } from "./wording.js";

const MAX_FAILURES = 200;

type Listed = Pick<Section<Layout["bad_call"] | Layout["bad_item"]>, "get" | "report">;

function checkList(failures: readonly Listed[]): void {
  const names = new Set<string | undefined>();
  for (const failure of failures) {
    const name = failure.get("name");
    if (name && names.has(name))
      failure.report("name", { message: `Two known failures are named ${quoted(name)}`, fix: "Rename one of them." });
    names.add(name);
  }
  const fix = "Keep one of each kind.";
  failures[MAX_FAILURES]?.report("name", { message: `known_failures has more than ${MAX_FAILURES} entries`, fix });
}

export function readBadCalls(action: Section<Layout["action"]>): Pick<ActionPolicy, "known_failures"> {
  const failures = action.sections("known_failures", layout().bad_call, "a known failure");
  checkList(failures);
  if (failures.length === 0) return {};
  const [tool = ""] = action.values("tools");
  return {
    known_failures: failures.map((failure) => ({
      name: failure.get("name") ?? "",
      tool: failure.get("tool") ?? tool,
      args: readJsonObject(failure.entry("args"), action.problems),
      context: readJsonObject(failure.entry("context"), action.problems),
    })),
  };
}

export function readBadItems(
  section: Section<Layout["eval"]>,
  scorers: ReadonlyMap<string, unknown>,
): EvalDefinition["known_failures"] {
  const { problems } = section;
  const failures = section.sections("known_failures", layout().bad_item, "a known failure");
  checkList(failures);
  return failures.map((failure) => {
    const fails = failure.list("fails");
    for (const { value, offset } of fails.filter(({ value }) => !scorers.has(value))) {
      const fix = problems.suggest(value, scorers) ?? "Name one of this eval's checks or dials.";
      problems.add(offset, { message: `Unknown check or dial ${quoted(value)}`, fix });
    }
    return {
      name: failure.get("name") ?? "",
      item: readJsonObject(failure.entry("item"), problems),
      fails: [...new Set(fails.map(({ value }) => value))],
    };
  });
}
