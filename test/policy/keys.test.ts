import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { parsePolicy } from "../../src/policy/load.js";
import { layout } from "../../src/policy/schema.js";
import { Section } from "../../src/policy/section.js";

const text = readFileSync(new URL("no-defaults.yaml", import.meta.url), "utf8");

function pathsIn(value, path = []) {
  if (typeof value !== "object") return [];
  return Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

test("the loader reads every key of the schema", () => {
  const entry = vi.spyOn(Section.prototype, "entry");
  onTestFinished(() => entry.mockRestore());
  parsePolicy(text);
  const found = entry.mock.calls.flatMap(([key], at) =>
    entry.mock.results[at].value ? entry.mock.contexts[at].fields[key] : [],
  );
  const unread = Object.entries(layout()).flatMap(([section, fields]) =>
    Object.keys(fields).flatMap((key) => (found.includes(fields[key]) ? [] : `${section}.${key}`)),
  );
  expect(unread, "Each key must be in no-defaults.yaml, and be read from it").toEqual([]);
});

test("leaving out any key but `version` gives another policy, or a refusal", () => {
  const [file, whole] = [parse(text), parsePolicy(text)];
  const changesNothing = (path) => {
    const copy = structuredClone(file);
    const parent = path.slice(0, -1).reduce((value, key) => value[key], copy);
    if (Array.isArray(parent)) return false;
    delete parent[path.at(-1)];
    try {
      return isDeepStrictEqual(parsePolicy(JSON.stringify(copy)), whole);
    } catch (error) {
      expect(error.code).toBe("invalid_policy");
      return false;
    }
  };
  expect(pathsIn(file).filter(changesNothing)).toEqual([["version"]]);
});
