import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.js";
import { matchAction } from "../../src/policy/match-action.js";
import { MINUTE, world } from "../support/world.js";

/** The actions `one` and `two`, over commands of those names. */
function policy({ one = {}, two = {}, agent = {} } = {}) {
  const action = (name, keys) => ({
    tools: ["Bash"],
    commands: [`${name} *`],
    effect: "reversible",
    start: "autonomous",
    ...keys,
  });
  return { agent, actions: { one: action("one", one), two: action("two", two) } };
}

async function desk(keys) {
  const w = await world(policy(keys));
  let serial = 0;
  const ask = (command, options = {}) =>
    w.agent.decide({ tool: "Bash", args: { command }, key: `call-${serial++}`, ...options });
  return { ...w, ask };
}

const ADVISORY = { start: "advisory" };
const VETO = { start: "assisted", veto: "1m" };

test.each([
  [{}, "execute rung one"],
  [{ two: { effect: "irreversible" } }, "execute rung two"],
  [{ two: ADVISORY }, "hold rung two"],
  [{ two: { approve_if: "true" } }, "hold approve_if two"],
  [{ one: ADVISORY, two: { start: "shadow" } }, "shadow rung two"],
  [{ one: { start: "shadow" }, two: { scope: "false" } }, "deny scope two"],
  [{ two: { checks: [{ name: "never", expr: "false" }] } }, "deny check two"],
  [{ two: { limits: [{ max: 0, per: "1h" }] } }, "deny limit two"],
  [{ two: { when: "args.absent" } }, "deny condition_error null"],
  [{ two: { when: "false" } }, "deny unmatched null"],
  [{ one: ADVISORY, two: { when: "false" }, agent: { unmatched: "hold" } }, "hold unmatched null"],
  [{ two: { commands: undefined, ...ADVISORY } }, "hold rung two"],
  [{ one: { ...VETO, effect: "irreversible" }, two: ADVISORY }, "hold rung two"],
  [{ one: VETO, two: { ...VETO, veto: "5m" } }, "hold rung two"],
  [{ one: ADVISORY, two: { ...ADVISORY, approvers: 2 } }, "hold rung two"],
  [{ one: { ...ADVISORY, approvers: 3 }, two: { ...ADVISORY, approvers: 2 } }, "deny approvers one"],
  [{ agent: { ratchet: [{ after: "one", deny: ["two"] }] } }, "deny ratchet two"],
  [{ agent: { ratchet: [{ after: "one" }] } }, "hold run_lowered two"],
])("with %j, a line of both gets %s", async (keys, expected) => {
  const { verdict, rule, action } = await (await desk(keys)).ask("one && two");
  expect(`${verdict} ${rule} ${action}`).toBe(expected);
});

test("an unresolved line is held under unmatched: deny, and runs once approved", async () => {
  const { ask, rungs } = await desk({ two: { scope: "false" } });
  const held = await ask("one; $X", { key: "k" });
  expect(held).toMatchObject({ verdict: "hold", rule: "unresolved", action: null });
  expect((await ask("two; $X")).verdict).toBe("deny");
  await rungs.review(held.id, { answer: "approve" });
  expect((await ask("one; $X", { key: "k" })).verdict).toBe("execute");
});

test("a stop on any action of the line binds, in observe mode too", async () => {
  const { ask, rungs } = await desk({ one: { scope: "false" }, agent: { mode: "observe" } });
  await rungs.stop({ agent: "support", action: "two", reason: "Broken" });
  const verdicts = await Promise.all(["one", "one | two", "$X"].map(async (line) => (await ask(line)).rule));
  expect(verdicts).toEqual(["observe", "stopped", "stopped"]);
});

test.each(["run", "1h"])(
  "each action is charged to its limit per %s, and the owner alone counts the call",
  async (per) => {
    const { ask, standing } = await desk({ one: { limits: [{ max: 2, per }] }, two: { effect: "irreversible" } });
    const rules = [];
    for (const line of ["one; one; two", "one; two", "one", "two"]) rules.push((await ask(line, { run: "r" })).rule);
    expect(rules).toEqual(["rung", "rung", "limit", "rung"]);
    expect((await standing("default", "one")).lifetime.calls.total).toBe(1);
  },
);

test("an action that does not own the line still sets off its ratchet, and hides its fields", async () => {
  const ratchet = [{ after: "one", deny: ["refund"] }];
  const { agent, rungs, refund } = await desk({
    one: { redact: ["pin"] },
    two: { effect: "irreversible" },
    agent: { ratchet },
  });
  const { id, action } = await agent.decide({ tool: "Bash", args: { command: "one; two", pin: "4242" }, run: "r" });
  expect(action).toBe("two");
  expect((await rungs.getDecision(id)).args.pin).not.toBe("4242");
  const { result } = await agent.reportResult(id, { status: "succeeded", output: { pin: "4242" } });
  expect(result.output).toEqual({ pin: "[redacted]" });
  expect((await refund({}, { run: "r" })).decision.rule).toBe("ratchet");
});

test("one action's URL check is not sent what another hides", async () => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(JSON.parse(await text(request)));
    response.end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const checks = [{ name: "asked", url: `http://127.0.0.1:${server.address().port}/` }];
  const { agent } = await desk({ one: { redact: ["pin"] }, two: { checks } });
  await agent.decide({ tool: "Bash", args: { command: "one; two", pin: "4242" } });
  expect(bodies).toMatchObject([{ args: { pin: "[redacted]" } }]);
});

test("a waiting call keeps its action when another becomes as strict", async () => {
  const { ask, rungs } = await desk({ two: ADVISORY });
  const { id } = await ask("one; two", { key: "k" });
  await rungs.demote({ agent: "support", action: "one", to: "advisory", reason: "Doubt" });
  await rungs.review(id, { answer: "approve" });
  expect(await ask("one; two", { key: "k" })).toMatchObject({ verdict: "execute", action: "two" });
});

test.each([
  ["a graver action comes to need a person", { effect: "irreversible" }, "advisory", "deny"],
  ["another action falls to shadow", {}, "shadow", "shadow"],
])("an approval does not carry when %s", async (_, one, to, verdict) => {
  const { ask, rungs } = await desk({ one, two: ADVISORY });
  await rungs.review((await ask("one; two", { key: "k" })).id, { answer: "approve" });
  await rungs.demote({ agent: "support", action: "one", to, reason: "Doubt" });
  expect(await ask("one; two", { key: "k" })).toMatchObject({ verdict, action: "two" });
});

test("silence releases a line only while no other action needs a person", async () => {
  const { ask, rungs, advance } = await desk({ two: VETO });
  await Promise.all(["a", "b"].map((key) => ask(`one; two ${key}`, { key })));
  advance(2 * MINUTE);
  expect((await ask("one; two a", { key: "a" })).rule).toBe("veto_passed");
  await rungs.demote({ agent: "support", action: "one", to: "advisory", reason: "Doubt" });
  expect(await ask("one; two b", { key: "b" })).toMatchObject({ verdict: "hold", proceeds_at: null });
});

test("the manual's policy does what the manual says", () => {
  const manual = readFileSync(new URL("../../docs/shell.md", import.meta.url), "utf8");
  const [agent] = parsePolicy(/```yaml\n(.*?)```/s.exec(manual)[1]).agents;
  const actionOf = (command) => matchAction(agent, { tool: "Bash", args: { command }, context: {} }).action?.name;
  const lines = ["ls $DIR", "find $DIR", "find . -delete", "npm test > a.log"];
  expect(lines.map(actionOf)).toEqual(["search", undefined, undefined, "tests.run"]);
});
