import type { EvalDefinition, JudgeDefinition } from "../api/eval-definitions.js";
import { HIDDEN_FIELDS, isDial, rangeOf, type ScorerDefinition, scorersOf } from "./evals.js";
import type { ActionPolicy, AgentPolicy, Policy } from "./policy.js";
import { readJudge } from "./read-judges.js";
import { readBadItems } from "./read-known-failures.js";
import { readDial, readItemCheck } from "./read-scorers.js";
import { type Layout, layout } from "./schema.js";
import { Section } from "./section.js";
import { quoted } from "./wording.js";
import { blankEntry, type Entry } from "./yaml-tree.js";

type EvalSection = Section<Layout["eval"]>;

const MAX_SCORERS = 30;
const MAX_PANEL = 7;

export function readEvals(file: Section<Layout["file"]>, agents: AgentPolicy[]): Pick<Policy, "judges" | "evals"> {
  const { problems } = file;
  const judges = new Map(file.named("judges").map((entry) => [entry.key, readJudge(entry, problems)]));
  const covered = new Set<ActionPolicy>();
  const evals = file.named("evals").map((entry) => {
    const section = new Section(layout().eval, entry, `eval ${quoted(entry.key)}`, problems);
    const definition = readEval(entry.key, section, judges);
    const action = findScored(section, agents);
    if (action && covered.has(action))
      section.report("action", { message: `${quoted(action.name)} has two evals`, fix: "Merge them into one." });
    if (action) covered.add(action);
    if (action) checkThresholds(section, definition, action);
    return definition;
  });
  for (const agent of agents) {
    for (const action of agent.actions)
      if (action.bar.scores && !covered.has(action)) evals.push(reportedEval(file, agent.name, action));
  }
  return { ...(judges.size > 0 && { judges: [...judges.values()] }), ...(evals.length > 0 && { evals }) };
}

function readEval(name: string, section: EvalSection, judges: Map<string, JudgeDefinition>): EvalDefinition {
  const { problems } = section;
  const checks = section.named("checks").map((entry) => readItemCheck(entry, problems));
  const dials = section.named("dials").map((entry) => readDial(entry, problems));
  const scorers = new Map(scorersOf({ checks, dials }).map((scorer) => [scorer.name, scorer]));
  if (scorers.size < checks.length + dials.length)
    section.report("dials", { message: "A check and a dial have the same name", fix: "Rename one of them." });
  if (scorers.size > MAX_SCORERS || scorers.size === 0)
    section.report("checks", {
      message: `An eval needs 1 to ${MAX_SCORERS} checks and dials`,
      fix: "Add or remove some.",
    });
  const settings = readSettings(section);
  return {
    name,
    agent: section.get("agent") ?? "",
    action: section.get("action") ?? "",
    ...settings,
    checks,
    dials,
    panel: dials.length > 0 ? readPanel(section, judges, settings.budget !== null) : refusePanel(section),
    known_failures: readBadItems(section, scorers),
  };
}

type Settings = Omit<EvalDefinition, "name" | "agent" | "action" | "checks" | "dials" | "panel" | "known_failures">;

function readSettings(section: EvalSection): Settings {
  const inner = (key: "sample" | "trust"): Entry => section.entry(key) ?? blankEntry(key);
  const sample = new Section(layout().sample, inner("sample"), "sample", section.problems);
  const trust = new Section(layout().trust, inner("trust"), "trust", section.problems);
  const size = sample.get("size");
  if ((section.written("label") ?? 0) > size)
    section.report("label", { message: `label is more than the sample of ${size}`, fix: "Raise the sample's `size`." });
  return {
    item: section.get("item"),
    text: section.get("text") ?? null,
    hide: section.has("hide") ? section.values("hide") : HIDDEN_FIELDS,
    generator: section.get("generator") ?? null,
    sample: { size, by: sample.get("by") ?? null, seed: sample.get("seed") ?? null },
    label: Math.min(size, section.get("label")),
    budget: section.get("budget") ?? null,
    schedule: section.get("schedule"),
    trust: {
      kappa: trust.get("kappa"),
      cycles: trust.get("cycles"),
      recall: trust.get("recall"),
      false_pass: trust.get("false_pass"),
    },
  };
}

function readPanel(section: EvalSection, judges: Map<string, JudgeDefinition>, capped: boolean): JudgeDefinition[] {
  const { problems } = section;
  const named = section.list("panel");
  const unknown = named.filter(({ value }) => !judges.has(value));
  for (const { value, offset } of unknown) {
    const fix = problems.suggest(value, judges) ?? "Define it under judges, at the top level.";
    problems.add(offset, { message: `Unknown judge ${quoted(value)}`, fix });
  }
  const panel = [...judges.values()].filter(
    ({ name }) => !section.has("panel") || named.some(({ value }) => value === name),
  );
  const key = section.has("panel") ? "panel" : "dials";
  if (unknown.length === 0 && new Set(panel.map(({ family }) => family)).size < 2) {
    const fix = "Models of one family share their blind spots. Add another under judges: a local one will do.";
    section.report(key, { message: "Dials need a panel of at least two model families", fix });
  }
  if (panel.length > MAX_PANEL)
    section.report(key, { message: `A panel has at most ${MAX_PANEL} judges`, fix: "Name some under `panel`." });
  for (const { name } of capped ? panel.filter(({ price }) => price === null) : []) {
    const fix = "Give it a price: { input: 0, output: 0 } if it is free.";
    section.report("budget", { message: `budget cannot be kept, since the judge ${quoted(name)} has no price`, fix });
  }
  return panel;
}

function refusePanel(section: EvalSection): JudgeDefinition[] {
  for (const key of ["panel", "budget"] as const) {
    if (section.has(key) && section.lacks("dials"))
      section.report(key, { message: `${key} applies only to an eval with dials`, fix: "Remove it." });
  }
  return [];
}

function findScored(section: EvalSection, agents: AgentPolicy[]): ActionPolicy | undefined {
  const find = <Named extends { name: string }>(key: "agent" | "action", among: Named[]): Named | undefined => {
    const [name, known] = [section.get(key), new Map(among.map((each) => [each.name, each]))];
    if (name === undefined || known.has(name)) return known.get(name ?? "");
    const fix = section.problems.suggest(name, known) ?? "Name one that the policy has under agents.";
    section.report(key, { message: `Unknown ${key} ${quoted(name)}`, fix });
    return undefined;
  };
  const agent = find("agent", agents);
  return agent && find("action", agent.actions);
}

function checkThresholds(section: EvalSection, definition: EvalDefinition, { bar }: ActionPolicy): void {
  const scorers = new Map<string, ScorerDefinition>(scorersOf(definition).map((scorer) => [scorer.name, scorer]));
  for (const { name, mean } of bar.scores ?? []) {
    const scorer = scorers.get(name);
    const where = `The bar ${quoted(bar.name)}`;
    if (!scorer) {
      const fix = section.problems.suggest(name, scorers) ?? "Add it to this eval, or remove the threshold.";
      section.report("action", {
        message: `${where} has a threshold for ${quoted(name)}, which is no check or dial here`,
        fix,
      });
    } else if (mean !== null && mean > rangeOf(scorer).high) {
      const message = `${where} asks for a mean of ${mean} on ${quoted(name)}, whose highest score is ${rangeOf(scorer).high}`;
      section.report(isDial(scorer) ? "dials" : "checks", { message, fix: "Lower it. A share is written as 0.95." });
    }
  }
}

/** An action with thresholds and no eval is held to the `scores` that come with its outcomes. */
function reportedEval(file: Section<Layout["file"]>, agent: string, { name, bar }: ActionPolicy): EvalDefinition {
  const thresholds = bar.scores ?? [];
  for (const threshold of thresholds.filter(({ share, count }) => share !== null || count !== null)) {
    const message = `The threshold ${quoted(threshold.name)} needs a check or a dial to say what passes, and ${quoted(name)} has no eval`;
    file.report("bars", { message, fix: "Add one under evals, or give that action a bar without it." });
  }
  const defaults = readSettings(
    new Section(layout().eval, { offset: 0, node: { kind: "broken", offset: 0, size: 0 } }, "", file.problems),
  );
  const checks = thresholds.map((threshold) => ({ name: threshold.name, kind: "reported" as const }));
  return {
    name: `${agent}/${name}`,
    agent,
    action: name,
    ...defaults,
    label: 0,
    schedule: true,
    checks,
    dials: [],
    panel: [],
    known_failures: [],
  };
}
