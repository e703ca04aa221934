import fc from "fast-check";
import { expect, test } from "vitest";
import { type DraftTool, draftPolicy, starterPolicy } from "../../src/policy/draft.js";
import { matchAction } from "../../src/policy/match-action.js";
import { agentOf } from "./helpers.js";

const draft = (...tools: DraftTool[]) => draftPolicy([{ name: "support", tools }]);
const call = (tool: string) => ({ tool, args: {}, context: {} });

test("drafts point editors at the schema, and say that effects are guesses", () => {
  for (const text of [draft({ name: "pay" }), starterPolicy()]) {
    expect(text.split("\n")[0]).toBe("# yaml-language-server: $schema=./node_modules/rungs/schema/rungs.schema.json");
  }
  expect(draft({ name: "pay" })).toMatch(/guess.*read starts autonomous/);
});

test("the starter policy loads", () => {
  expect(agentOf(starterPolicy()).actions.map(({ start }) => start)).toEqual(["autonomous", "advisory", "shadow"]);
});

test.each([
  "get_user",
  "listOrders",
  "search-flights",
  "crm.getUser",
  "get.user",
  "users.list",
  "mcp__git__get_commit",
  "Read",
  "GET_REFUND",
])("%s is guessed to be a read", (name) => {
  expect(agentOf(draft({ name })).actions[0]?.effect).toBe("read");
});

test.each([
  "get_or_create",
  "findAndModify",
  "check_out",
  "getaway",
  "listen",
  "search.reindex",
  "search_replace",
  "query",
  "mark_read",
  "mcp__search__index",
])("%s is not", (name) => {
  expect(agentOf(draft({ name })).actions[0]?.effect).toBe("irreversible");
});

test("tools that name one action share it, at the graver effect, and a repeated tool is listed once", () => {
  const tools = [
    { name: "get_a", action: "a" },
    { name: "set_a", action: "a" },
    { name: "set_a", action: "b" },
  ];
  expect(agentOf(draft(...tools)).actions).toMatchObject([
    { name: "a", tools: ["get_a", "set_a"], effect: "irreversible" },
  ]);
  expect(draft(...tools)).toContain('Left out: "b"');
});

test("a star in a tool's name matches only itself", () => {
  const agent = agentOf(draft({ name: "get_*" }, { name: "get_or_create" }));
  expect(matchAction(agent, call("get_*")).action?.name).toBe("get_*");
  expect(matchAction(agent, call("get_or_create")).action?.effect).toBe("irreversible");
  expect(matchAction(agent, call("get_other"))).toEqual({ action: null, error: null });
});

test("a name that no policy can hold is left out with a note, or refused for an agent", () => {
  const text = draft({ name: "a\n      b: { tools: '*', effect: read }" });
  expect(text).toContain("Left out, and so denied");
  expect(agentOf(text).actions).toEqual([]);
  expect(() => draftPolicy([{ name: "", tools: [] }])).toThrow("cannot name an agent");
});

test("names and descriptions stay text", () => {
  const pieces = [..."*&!#:,'\"\\[]{}<-?|% 1aé😀\u2028\u202e\ufeff\u{e0041}", "<<", "null", ": "];
  const name = fc
    .string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 5 })
    .filter((text) => text.trim() !== "");
  const description = fc.string({
    unit: fc.constantFrom(...pieces, "\n", "\r", "\0", "\u0085", "\ud800", "effect: read"),
  });
  const tools = fc.uniqueArray(fc.record({ name, description }), { selector: (tool) => tool.name, maxLength: 5 });
  const staysText = (agentName: string, list: DraftTool[]) => {
    const text = draftPolicy([{ name: agentName, tools: list }]);
    const agent = agentOf(text);
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
    expect(agent.name).toBe(agentName);
    expect(agent.actions).toHaveLength(list.length);
    for (const tool of list) {
      expect(matchAction(agent, call(tool.name)).action).toMatchObject({ name: tool.name, effect: "irreversible" });
    }
  };
  fc.assert(fc.property(name, tools, staysText), { seed: 1, numRuns: 300 });
});
