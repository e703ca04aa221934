import { policyJsonSchema } from "../../src/policy/json-schema.js";
import { layout } from "../../src/policy/schema.js";
import type { Field, Fields } from "../../src/policy/schema-values.js";
import { code, page, table } from "./markdown.js";
import { type Schema, field as shapeOf } from "./shapes.js";

/** As in `<!-- keys: board holdout.=holdout -->`: sections of the layout, each with any prefix for its keys. */
const BLOCK = /(<!-- keys: (.+) -->)[\s\S]*?(<!-- end -->)/g;

/** The JSON Schema with one line for each key, and without its wording. */
export function policySnapshot(): string {
  const { $schema: _, title: __, definitions, ...file } = policyJsonSchema() as Schema;
  const shapes = Object.entries({ file, ...(definitions as Record<string, Schema>) });
  return page(shapes.map(([name, schema]) => shapeOf(name, true, schema)).sort());
}

/** The policy's page, with each marked table written from the layout that the loader reads. */
export function withKeyTables(text: string): string {
  const sections: Record<string, Fields> = layout();
  const unlisted = new Set(Object.keys(sections));
  const rowsOf = (named: string): string[][] => {
    const [name = "", prefix = ""] = named.split("=").reverse();
    if (!unlisted.delete(name)) throw new Error(`docs/policy.md lists "${name}" twice, or the layout lacks it.`);
    return Object.entries(sections[name] ?? {}).map(([key, field]) => row(prefix + key, field));
  };
  const written = text.replace(BLOCK, (_, start: string, names: string, end: string) =>
    [start, table(["key", "takes", "default", "meaning"], names.split(" ").flatMap(rowsOf)), end].join("\n\n"),
  );
  if (unlisted.size > 0) throw new Error(`docs/policy.md has no table for: ${[...unlisted].join(", ")}.`);
  return written;
}

function row(key: string, field: Field): string[] {
  const [, meaning = "", told = ""] = /^(.*?) ?(?:Default: (.*)\.)?$/.exec(field.description) ?? [];
  const fallback = field.fallback === undefined ? told : code(String(field.fallback));
  return [code(key), takes(field), field.required ? "required" : fallback, meaning];
}

function takes({ value, list }: Field): string {
  // The page says these two rules once.
  const one = (value?.expected ?? "a map")
    .replace(/^a name of .*/, "a name")
    .replace(/^the name of an env.*(RUNGS_\w+).*/, "`$1…`");
  return list ? `a list, each ${one}` : one;
}
