import { expect, test } from "vitest";
import { breaksOf } from "../scripts/surface/breaks.js";
import { staleFiles } from "../scripts/surface/files.js";

test("the snapshots of what is public, and the generated references, match the code", () => {
  const stale = staleFiles();
  const advice = "See docs/compatibility.md. If the change is meant, run `npm run surface` and commit what it writes";
  expect(
    stale.flatMap((file) => file.breaks),
    `These may break users' programs. ${advice}`,
  ).toEqual([]);
  expect(
    stale.map((file) => file.name),
    `These are out of date. ${advice}`,
  ).toEqual([]);
});

const ROUTE = `POST /v1/stops
  roles: ["reviewer","admin"]
  body: {
    reason?: string (maxLength=100)
  }
  200: {
    by: string
  }`;
const COMMAND = "rungs verify\n  [1]\n  --public-key <value>";
const TYPES = `interface StopInput {
    agent?: string;
}
interface Stop {
    by: string;
}
type Mode = "enforce" | "observe";`;
const SNAPSHOTS = { http: ROUTE, commands: COMMAND, declarations: TYPES, policy: "limit: {\n  max: number\n}" };

const breaks = (name, from, to) => {
  expect(SNAPSHOTS[name]).toContain(from);
  return breaksOf(`surface/${name}.txt`, SNAPSHOTS[name], SNAPSHOTS[name].replace(from, to));
};

test.each([
  ["http", "/v1/stops", "/v1/halts", "removed or changed: POST /v1/stops"],
  ["http", '"reviewer",', "", 'removed or changed: POST /v1/stops > roles: […] > "reviewer"'],
  ["http", "=100", "=50", "removed or changed: POST /v1/stops > body: { > reason?: string (maxLength=100)"],
  ["http", "by:", "by?:", "removed or changed: POST /v1/stops > 200: { > by: string"],
  ["http", "body: {", "body: {\n    agent: string", "newly required: POST /v1/stops > body: { > agent: string"],
  ["http", "  body:", "  query agent: string\n  body:", "newly required: POST /v1/stops > query agent: string"],
  ["commands", "--public-key", "--key", "removed or changed: rungs verify > --public-key <value>"],
  ["commands", "[1]", "[1]\n  --as <value> (required)", "newly required: rungs verify > --as <value> (required)"],
  ["declarations", ' | "observe"', "", 'removed or changed: type Mode = …; > "observe"'],
  ["declarations", "Input {", "Input {\n    why: string;", "newly required: interface StopInput { > why: string;"],
  ["policy", "{", "{\n  per: string", "newly required: limit: { > per: string"],
])("in %s, changing %j to %j is one break", (name, from, to, message) => {
  expect(breaks(name, from, to)).toEqual([`surface/${name}.txt: ${message}`]);
});

test.each([
  ["http", '"admin"', '"admin","auditor"'],
  ["http", "body: {", "body: {\n    agent?: string"],
  ["http", "200: {", "200: {\n    time: string"],
  ["http", "POST", "PUT /v1/policy\n  body: {\n    text: string\n  }\nPOST"],
  ["policy", "limit", "check: {\n  name: string\n}\nlimit"],
  ["commands", "rungs verify", "rungs copy\n  <1>\nrungs verify"],
  ["declarations", '"observe"', '"observe" | "audit"'],
  ["declarations", "Stop {", "Stop {\n    time: string;"],
])("in %s, changing %j to %j is none", (name, from, to) => {
  expect(breaks(name, from, to)).toEqual([]);
});
