import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RungsError } from "../../src/api/errors.js";
import { parsePolicy } from "../../src/policy/load.js";
import { agentOf, problem, refusalOf, withActions, withKeys } from "./helpers.js";

test("faults of YAML, schema, reference and CEL come together, in the file's order", () => {
  const text = withKeys(
    "celing: assisted",
    'when: "a" == args.kind',
    "bar: defualt",
    "scope: arg.amount < 5",
    "veto: 300",
  );
  const { message, problems } = refusalOf(text, "shop.yaml");
  expect(message.split("\n")).toEqual([
    'shop.yaml:7:9: Unknown key "celing" in action "payment". Did you mean "ceiling"?',
    "shop.yaml:8:19: Invalid YAML: Unexpected scalar at node end. Check the indentation, or put the whole value in single quotes.",
    'shop.yaml:9:14: Unknown bar "defualt". Did you mean "default"?',
    'shop.yaml:10:16: scope: Unknown variable "arg". Did you mean "args"?',
    'shop.yaml:11:15: veto must be a duration above zero, not "300". Add a unit: 300s, 300m, 300h or 300d.',
  ]);
  expect(problems[2]).toEqual({
    file: "shop.yaml",
    line: 9,
    column: 14,
    message: 'Unknown bar "defualt"',
    fix: 'Did you mean "default"?',
  });
});

test.each([
  ["approveIf: args.a", 'Unknown key "approveIf"', '"approve_if"'],
  ["constructor: 1", 'Unknown key "constructor"', "The keys here are"],
  ["__proto__: { veto: 1m }", 'Unknown key "__proto__"', "The keys here are"],
  ["effect: read", "appears twice", "Remove"],
  ["ceiling: autonomus", "shadow, advisory, assisted or autonomous", '"autonomous"'],
  ["skip: [shadow]", "advisory or assisted", "Choose"],
  ["audit: 10%", "from 0 to 1", "Write 0.1."],
  ["audit: 0,5", "from 0 to 1", "Write 0.5."],
  ["expires: 0s", "above zero", "90s"],
  ["expires: 9999w", "duration", "The longest is 3650d"],
  ["idempotent: maybe", "true or false", "Choose"],
  ["scope:", "not empty", "Give it a value"],
  ["scope: ! args.forced", "starts with !", "single quotes"],
  ["scope: !has(args.forced)", "starts with !", "single quotes"],
  ["scope: args.a ? true : false", "Invalid YAML", "single quotes"],
  ['scope: args.a == "x #1"', "not valid CEL", '" #"'],
  ["scope: output.ok", 'Unknown variable "output"', "Only failed_if"],
  ["redact: pin, card", "not a list", "[pin, card]"],
  ["redact: [card_*]", "no patterns", "Name each field"],
  ['rollback: "a\\0b"', "NUL", "Remove"],
  ['rollback: "a\\ud800"', "surrogate", "Remove"],
  ["limits: [{ max: 3 }]", 'Missing key "per"', "per: 24h"],
  ["limits: [{ max: 3, per: day }]", "run or a duration", "Write 1 day."],
  ["limits: [{ max: 3, per: 0 }]", "above zero", "24h"],
  ["limits: [{ max: -1, per: run }]", "0 or more", "digits"],
  ["limits: [{ max: .inf, per: run }]", "finite", "digits"],
  ["limits: [{ max: 2,000, per: run }]", 'Unknown key "000"', "no comma"],
  ["limits: [{ max:3, per: run }]", 'Unknown key "max:3"', "space after the colon"],
  ["limits: [{ sum: args.a > 1, max: 3, per: run }]", "not a number", "args.amount"],
  ["checks: [{ name: a }]", "neither expr nor url", "Add one"],
  ["checks: [{ name: a, expr: args.a, url: 'https://example.com' }]", "both expr and url", "two checks"],
  ["checks: [{ name: a, expr: args.a, timeout: 1s }]", "only to a check with a url", "Remove"],
  ["checks: [{ name: a, url: 'ftp://example.com' }]", "http or https", "https://"],
  ["checks: [{ name: a, url: 'https://me:word@example.com' }]", "no user name", "https://"],
  ["checks: [{ name: a, expr: args.a }, { name: a, expr: args.b }]", 'Two checks are named "a"', "Rename"],
])("in an action, %s", (line, message, fix) => {
  expect(refusalOf(withKeys(line)).problems).toEqual([problem(7, message, fix)]);
});

test.each([
  ["ceiling: advisory", "start: assisted", "start (assisted) is above ceiling (advisory)", "Lower start"],
  ["ceiling: shadow", "floor: advisory", "floor (advisory) is above ceiling (shadow)", "Lower floor"],
  ["ceiling: assisted", "skip: [assisted]", "the action's ceiling", "Remove it from skip"],
  ["start: advisory", "skip: [advisory]", "the action's start", "Remove it from skip"],
])("%s with %s", (first, second, message, fix) => {
  expect(refusalOf(withKeys(first, second)).problems).toEqual([problem(8, message, fix)]);
});

test.each([
  ["success: 95", "from 0.5 to 0.9999", "Write 0.95."],
  ["success: 1", "from 0.5 to 0.9999", "in that range"],
  ["success: { autonomous: 0.85 }", "falls from 0.9 (the default) for assisted to 0.85", "at least as high"],
  ["success: { shadow: 0.6 }", 'Unknown key "shadow"', "advisory, assisted, autonomous"],
  ["confidence: 0.4", "from 0.5 to 0.9999", "in that range"],
  ["false_alarm: 9", "from 10 to 10000000", "digits"],
  ["cycles: 1.5", "whole number", "digits"],
  ["cycle: labeled", "day, week or labelled", '"labelled"'],
])("in a bar, %s", (line, message, fix) => {
  expect(refusalOf(`bars:\n  unused:\n    ${line}\n${withKeys()}`).problems).toEqual([problem(3, message, fix)]);
});

test.each([
  ["", 1, 'Missing key "agents"', "Add agents"],
  ["version: 2\nagents: {}", 1, "version must be 1", "upgrade"],
  ["agents:\n  - support", 2, "not a list", "no dash"],
  ["agents: {}\n---\nbars: {}", 2, "second YAML document", "---"],
  ["agents:\u00a0{}\nbars: {}", 1, "Invalid YAML", "no-break spaces"],
  [withKeys("when: args.a\u00a0> 1"), 7, "not valid CEL", "no-break space"],
  ["agents:\n\tsupport: {}", 2, "Tabs", "spaces"],
  [withActions("a: { tools: [a] }"), 4, 'Missing key "effect" in action "a"', "effect: irreversible"],

  [withActions("a: { tools: [a], efect: read }"), 4, 'Unknown key "efect"', '"effect"'],
  [withActions("a: { tools: [], effect: read }"), 4, "tools is empty", "at least one"],
  [withActions("a: { tools: [*_get], effect: read }"), 4, "as an alias", '"*_get"'],
  [withActions("a: { tools: [*], effect: read }"), 4, "Invalid YAML", '"*"'],
  [withActions(`${"a".repeat(201)}: { tools: [a], effect: read }`), 4, "1 to 200 characters", "short name"],
  [`${withKeys()}    ratchet: [{ after: payment, deny: [paymnet] }]`, 7, 'Unknown action "paymnet"', '"payment"'],
  [`${withKeys()}    ratchet: [{ after: pay }]`, 7, 'Unknown action "pay"', "not a tool"],
])("in the file (%#)", (text, line, message, fix) => {
  expect(refusalOf(text).problems).toEqual([problem(line, message, fix)]);
});

test("an action that earlier ones leave nothing for is refused", () => {
  const last = "c: { tools: [get_card_*, pay], effect: read, when: args.ok }";
  const first = "a: { tools: [get_*], effect: read }";
  expect(refusalOf(withActions(first, "b: { tools: [pay], effect: read }", last)).problems).toEqual([
    problem(6, 'go first to "a", "b"', "Move it higher"),
  ]);
  expect(agentOf(withActions(first, "b: { tools: [pay], effect: read, when: args.b }", last)).actions).toHaveLength(3);
  expect(agentOf(withActions(first, "b: { tools: [get*], effect: read }")).actions).toHaveLength(2);
});

test("a fault behind an alias is reported once", () => {
  const text = withActions("a: &base { tools: [a], effect: raed }", "b: { <<: *base, tools: [b] }");
  expect(refusalOf(text).problems).toEqual([problem(4, "effect must be", '"read"')]);
});

test("control characters in a name are refused, and stay out of the message", () => {
  const { message } = refusalOf('agents: { "a\\e[2J\\nb": { mod: x } }');
  expect(message).toContain('no control characters, not "a\\u001b[2J\\u000ab"');
  expect(message.split("\n")).toHaveLength(2);
  expect(message).not.toContain("\u001b");
});

test("a damaged file loads or is refused with a place and a fix", () => {
  const text = readFileSync(new URL("every-key.yaml", import.meta.url), "utf8");
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(8),
    fc.string({ unit: fc.constantFrom(..."[]{}:,-?*&!|>'\"#%\n\t 0a"), maxLength: 3 }),
  );
  const check = (edits: [number, number, string][]) => {
    try {
      parsePolicy(edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text));
    } catch (error) {
      if (!(error instanceof RungsError)) throw error;
      for (const { line, column, fix } of error.problems) expect(line && column && fix).toBeTruthy();
    }
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), check), { seed: 1, numRuns: 300 });
}, 30_000);
