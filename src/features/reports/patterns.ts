import { changesBetween, type FieldChange } from "../../api/changes.js";
import type { Decision } from "../../api/decisions.js";
import { isJsonObject } from "../../api/json.js";
import type { Overrides } from "../../api/reports.js";

const SHOWN = 10;
/** A longer value is left out of an example. Its decision has it. */
const MAX_EXAMPLE_CHARACTERS = 200;

/** What a list of bad calls, newest first, has in common. */
export class OverridePatterns {
  readonly #counts = { edited: 0, rejected: 0, judged_bad: 0 };
  readonly #fields = new Map<string, Overrides["fields"][number]>();
  readonly #reasons = new Map<string, Overrides["reasons"][number]>();

  add(decision: Decision): void {
    const { id, review, evidence } = decision;
    if (evidence?.good !== false) return;
    this.#counts[review?.edited ? "edited" : review?.answer === "reject" ? "rejected" : "judged_bad"]++;
    for (const change of changesOf(decision)) {
      const example =
        JSON.stringify([change.from, change.to]).length <= MAX_EXAMPLE_CHARACTERS ? change : { field: change.field };
      tally(this.#fields, change.field, { ...example, decision: id, count: 0 });
    }
    const judged = evidence.judgments.filter(({ good }) => !good).map(({ reason }) => reason);
    const own = review?.edited || review?.answer === "reject" ? [review.reason] : [];
    const reasons = new Map(
      [...own, ...judged].flatMap((reason) => (reason?.trim() ? [[gistOf(reason), reason]] : [])),
    );
    for (const [gist, reason] of reasons) tally(this.#reasons, gist, { reason, decision: id, count: 0 });
  }

  result(calls: number): Overrides {
    return { calls, ...this.#counts, fields: commonest(this.#fields), reasons: commonest(this.#reasons) };
  }
}

function changesOf({ tool, args, original_args, evidence }: Decision): FieldChange[] {
  if (original_args) return changesBetween(original_args, args);
  const actual = evidence?.judgments.find((each) => each.actual !== null)?.actual;
  return isJsonObject(actual) && actual.tool === tool ? changesBetween(args, actual.args) : [];
}

function gistOf(reason: string): string {
  return (
    reason
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{M}]+/gu, " ")
      .trim() || reason
  );
}

function tally<Entry extends { count: number }>(entries: Map<string, Entry>, key: string, first: Entry): void {
  const entry = entries.get(key) ?? first;
  entry.count++;
  entries.set(key, entry);
}

function commonest<Entry extends { count: number }>(entries: Map<string, Entry>): Entry[] {
  return [...entries.values()].sort((one, other) => other.count - one.count).slice(0, SHOWN);
}
