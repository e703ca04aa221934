import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { starterPolicy } from "../../src/policy/draft.js";
import { parsePolicy } from "../../src/policy/load.js";
import { withKeys } from "./helpers.js";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const published = JSON.parse(read("../../schema/rungs.schema.json"));
const manual = read("../../docs/policy.md");
const accepts = (text: string) => z.fromJSONSchema(published).safeParse(parse(text)).success;

test("the schema accepts sound policies", () => {
  expect([read("every-key.yaml"), starterPolicy(), withKeys("redact: pin")].map(accepts)).toEqual([true, true, true]);
});

test.each(["celing: assisted", "ceiling: top", "veto: 300", "audit: 2", "limits: [{ max: 3 }]"])(
  "the schema refuses %s",
  (line) => {
    expect(accepts(withKeys(line))).toBe(false);
  },
);

test("the manual's examples load", () => {
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map((match) => parsePolicy(match[1] ?? ""));
  expect(examples.length).toBeGreaterThan(0);
});
