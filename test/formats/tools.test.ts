import { expect, test } from "vitest";
import { readTools } from "../../src/formats/tools.js";
import { jsonLines, refusalOf, save } from "./files.js";

const tools = [{ name: "get_order", description: "Looks up an order" }, { name: "issue_refund" }];
const names = tools.map(({ name }) => ({ name }));

test.each<[string, string]>([
  ["Anthropic", JSON.stringify(tools.map((tool) => ({ ...tool, input_schema: {} })))],
  ["OpenAI Chat Completions", JSON.stringify(tools.map((tool) => ({ type: "function", function: tool })))],
  ["OpenAI Responses", JSON.stringify({ model: "m", tools: tools.map((tool) => ({ type: "function", ...tool })) })],
  ["MCP", `\uFEFF${JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools } }, null, 2)}`],
  ["one definition a line", jsonLines(tools)],
])("definitions: %s", async (_, content) => {
  expect(await readTools(save(content))).toStrictEqual([{ name: null, tools }]);
});

test.each([
  '["get_order", "issue_refund", "get_order"]',
  "get_order\r\n\r\n  issue_refund  ",
  '# Tools\n- `get_order`\n"issue_refund",\n',
  '```json\n["get_order", "issue_refund"]\n```\n',
  "Tool\nget_order\nissue_refund\n",
])("names: %j", async (content) => {
  expect(await readTools(save(content))).toStrictEqual([{ name: null, tools: names }]);
});

test("a history gives each agent's tools and actions once", async () => {
  const file = save(
    "Calls\n\nAgent;Tool;Action\nsupport;get_order;order.lookup\nSupport;search;Order.Lookup\nops;;deploy\nops;;deploy\n",
  );
  expect(await readTools(file)).toStrictEqual([
    {
      name: "support",
      tools: [
        { name: "get_order", action: "order.lookup" },
        { name: "search", action: "order.lookup" },
      ],
    },
    { name: "ops", tools: [{ name: "deploy", action: "deploy" }] },
  ]);
});

test("a replay file names its tools after its actions", async () => {
  const rows = ["refund", "Refund"].map((action) => ({ time: "2026-03-04", agent: "support", action, outcome: true }));
  expect(await readTools(save(jsonLines(rows)))).toStrictEqual([
    { name: "support", tools: [{ name: "refund", action: "refund" }] },
  ]);
});

test.each<[string, RegExp]>([
  ["", /is empty/],
  ["[]", /names no tool/],
  ["time,agent,action\n", /names no tool/],
  ['[\n{"name": "a"}\n{"name": "b"}]', /:3: The file is not valid JSON/],
  ['// Our tools\n["a"]', /not valid JSON/],
  ['{"model": "m"}', /no list of tools/],
  ['["a", {"type": "function"}]', /Tool 2 has no name/],
  ["time,agent\n2026-03-04,support\n", /:1: The header has no column tool \(or action\)/],
  ["get_order, issue_refund\n", /:1: .*one name on each line/],
  ["agent,action\nsupport,\n", /:2: The row names no tool/],
  ["agent,action\nsupport,refund\n,refund\n", /:3: .*agent/],
  [Array.from({ length: 10_001 }, (_, index) => `t${index}`).join("\n"), /more than 10,000 tools/],
])("refusal %#", async (content, cause) => {
  expect((await refusalOf(readTools(save(content)))).message).toMatch(cause);
});
