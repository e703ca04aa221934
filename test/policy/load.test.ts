import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { parsePolicy, readPolicy } from "../../src/policy/load.js";
import { findAction, findAgent } from "../../src/policy/match.js";
import { actionOf, agentOf, problem, refusalOf, withActions, withKeys } from "./helpers.js";

const everyKey = readFileSync(new URL("every-key.yaml", import.meta.url), "utf8");
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const defaultBar = {
  name: "default",
  success: { advisory: 0.8, assisted: 0.9, autonomous: 0.95 },
  confidence: 0.95,
  cycles: 2,
  cycle: "day",
  unit: "run",
  settle_ms: DAY,
  min_review_ms: 2000,
  false_alarm: 1000,
  due_ms: 7 * DAY,
  coverage: 0.8,
  incidents: 3,
  stale_ms: 30 * DAY,
};
const defaultAction = {
  name: "payment",
  tools: ["pay"],
  when: null,
  effect: "irreversible",
  start: "shadow",
  floor: "advisory",
  ceiling: "autonomous",
  skip: [],
  new_version: "assisted",
  bar: defaultBar,
  promotion: "signoff",
  audit: null,
  scope: null,
  approve_if: null,
  limits: [],
  checks: [],
  veto_ms: null,
  expires_ms: DAY,
  approval_ttl_ms: HOUR,
  result_timeout_ms: 15 * MINUTE,
  idempotent: false,
  failed_if: null,
  redact: [],
  rollback: null,
};

describe("values and defaults", () => {
  test("an action needs only tools and effect", () => {
    expect(agentOf(withKeys())).toEqual({
      name: "support",
      owner: null,
      mode: "enforce",
      unmatched: "deny",
      depends_on: [],
      ratchet: [],
      actions: [defaultAction],
    });
  });

  test("a policy with every key", () => {
    const agent = agentOf(everyKey);
    expect(agent).toMatchObject({
      owner: "support-lead@example.com",
      depends_on: ["model:gpt-4o", "index:returns-policy"],
      ratchet: [{ after: "customer.read_card", deny: ["email.send"], hold: [] }],
    });
    expect(agent.actions[0]).toMatchObject({
      tools: ["get_*", "search_*"],
      start: "autonomous",
      new_version: "autonomous",
    });
    expect(agent.actions[2]).toEqual({
      ...defaultAction,
      name: "refund.issue",
      tools: ["issue_refund"],
      when: 'args.kind == "refund"',
      audit: 0.1,
      scope: 'args.currency == "USD"',
      approve_if: "args.amount > 100",
      limits: [
        { sum: "args.amount", max: 2000, per: DAY },
        { sum: null, max: 3, per: "run" },
      ],
      checks: [{ name: "within-total", expr: "args.amount <= context.order_total" }],
      veto_ms: 5 * MINUTE,
      failed_if: 'output.startsWith("Error")',
      redact: ["card_number"],
      rollback: "Reverse the refund in the billing console.",
    });
  });

  test("each key overrides its default", () => {
    const bars =
      "bars:\n  b: { success: 0.7, confidence: 0.9, cycles: 0, cycle: week, unit: decision, settle: 0, min_review: 0s, false_alarm: 50, due: 1d, coverage: 0, incidents: 1, stale: 2w }\n";
    const keys = [
      "bar: b",
      "start: advisory",
      "floor: shadow",
      "skip: [assisted]",
      "new_version: shadow",
      "promotion: auto",
      "audit: 0",
      "expires: 1m",
      "approval_ttl: 2m",
      "result_timeout: 3m",
      "idempotent: true",
    ];
    expect(actionOf(bars + withKeys(...keys))).toEqual({
      ...defaultAction,
      start: "advisory",
      floor: "shadow",
      skip: ["assisted"],
      new_version: "shadow",
      promotion: "auto",
      audit: 0,
      expires_ms: MINUTE,
      approval_ttl_ms: 2 * MINUTE,
      result_timeout_ms: 3 * MINUTE,
      idempotent: true,
      bar: {
        name: "b",
        success: { advisory: 0.7, assisted: 0.7, autonomous: 0.7 },
        confidence: 0.9,
        cycles: 0,
        cycle: "week",
        unit: "decision",
        settle_ms: 0,
        min_review_ms: 0,
        false_alarm: 50,
        due_ms: DAY,
        coverage: 0,
        incidents: 1,
        stale_ms: 14 * DAY,
      },
    });
  });

  test("a named bar takes the built-in defaults, not those of the file's default bar", () => {
    const bars = "bars:\n  default: { cycles: 9 }\n  strict: { success: { autonomous: 0.99 } }\n";
    expect(actionOf(bars + withKeys())?.bar.cycles).toBe(9);
    expect(actionOf(bars + withKeys("bar: strict"))?.bar).toEqual({
      ...defaultBar,
      name: "strict",
      success: { ...defaultBar.success, autonomous: 0.99 },
    });
  });

  test("a ceiling caps the default rungs", () => {
    expect(actionOf(withActions("a: { tools: a, effect: read, ceiling: shadow }"))).toMatchObject({
      start: "shadow",
      floor: "shadow",
      new_version: "shadow",
    });
  });

  test("a check by URL waits 5s unless told", () => {
    const checks =
      "checks: [{ name: a, url: 'http://localhost:8/a' }, { name: b, url: 'https://example.com', timeout: 1s }]";
    expect(actionOf(withKeys(checks))?.checks).toEqual([
      { name: "a", url: "http://localhost:8/a", timeout_ms: 5000 },
      { name: "b", url: "https://example.com", timeout_ms: 1000 },
    ]);
  });

  test("a ratchet needs neither deny nor hold", () => {
    expect(agentOf(`${withKeys()}    ratchet: [{ after: payment }]\n`).ratchet).toEqual([
      { after: "payment", deny: [], hold: [] },
    ]);
  });
});

describe("as people type it", () => {
  test.each([
    ["a BOM and CRLF", `\ufeff${everyKey.replaceAll("\n", "\r\n")}`],
    ["document markers", `---\n${everyKey}---\n`],
    ["other letter case", everyKey.replaceAll("irreversible", "Irreversible").replace("per: run", "per: RUN")],
    ["durations in words", everyKey.replaceAll("24h", "24 Hours").replace("veto: 5m", "veto: 4m60s")],
    [
      "one item for a list",
      everyKey.replace("[issue_refund]", "issue_refund").replace(/ratchet: \[(.*)\]/, "ratchet: $1"),
    ],
    ["quoted numbers, and no for false", everyKey.replace("audit: 0.1", 'audit: "0.1"').replace("false\n", "No\n")],
    ["a blank list", everyKey.replace("skip: []", "skip:")],
    ["a folded condition", everyKey.replace("approve_if: ", "approve_if: >\n          ")],
  ])("%s", (_, text) => {
    expect(text).not.toBe(everyKey);
    expect(parsePolicy(text)).toEqual(parsePolicy(everyKey));
  });

  test("aliases and merge keys, with the map's own keys winning", () => {
    const { actions } = agentOf(
      withActions("a: &base { tools: [a], effect: reversible, veto: 1m }", "b: { tools: [b], <<: *base, veto: 2m }"),
    );
    expect(actions[1]).toMatchObject({ tools: ["b"], effect: "reversible", veto_ms: 2 * MINUTE });
  });

  test("names keep their spelling and order, whatever they look like", () => {
    const names = ["10", "2", "007", "1.10", "true", "__proto__", "constructor"];
    const agent = agentOf(withActions(...names.map((name) => `${name}: { tools: [${name}], effect: read }`)));
    expect(agent.actions.map(({ name, tools }) => [name, ...tools])).toEqual(names.map((name) => [name, name]));
    expect(findAction(agent, "__proto__")?.tools).toEqual(["__proto__"]);
    expect(findAction(agent, "toString")).toBeUndefined();
    const policy = parsePolicy("agents: { __proto__: { owner: me } }");
    expect(findAgent(policy, "__proto__")?.owner).toBe("me");
    expect(findAgent(policy, "constructor")).toBeUndefined();
  });
});

describe("size", () => {
  test("10,000 actions load", { timeout: 60_000 }, () => {
    const actions = Array.from({ length: 10_000 }, (_, index) => `a${index}: { tools: [t${index}], effect: read }`);
    expect(agentOf(withActions(...actions)).actions).toHaveLength(10_000);
  });

  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("");
  test.each([
    ["larger than 8 MiB", `# ${"é".repeat(4 * 1024 * 1024)}`],
    ["nested more than 64", "[".repeat(100_000)],
    ["nested more than 64", "- ".repeat(100_000)],
    ["aliases expand to more than 8 MiB", `a0: &a0 x\n${doubling}`],
    ["no anchor above", "agents: &self { a: *self }"],
    ["stopped after 1,000 problems", Array.from({ length: 2000 }, (_, index) => `k${index}: 1\n`).join("")],
  ])("refuses: %s", (message, text) => {
    expect(refusalOf(text).message).toContain(message);
  });
});

describe("readPolicy", () => {
  const folder = mkdtempSync(join(tmpdir(), "rungs-policy-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const saved = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };

  test("returns the text, the file and the policy", async () => {
    const file = saved("good.yaml", everyKey);
    expect(await readPolicy(file)).toEqual({ text: everyKey, file, policy: parsePolicy(everyKey) });
  });

  test.each([
    [saved("typo.yaml", withKeys("vetoo: 5m")), problem(7, "vetoo", '"veto"')],
    [saved("wide.yaml", Buffer.from(`\ufeff${everyKey}`, "utf16le")), problem(1, "not UTF-8", "Save it as UTF-8")],
    [saved("big.yaml", "é".repeat(5 * 1024 * 1024)), problem(1, "8 MiB", "pattern")],
    [join(folder, "absent.yaml"), expect.objectContaining({ fix: expect.stringContaining("rungs init") })],
    [folder, expect.objectContaining({ message: expect.stringContaining("cannot be read") })],
  ])("names the file and the cause (%#)", async (file, expected) => {
    await expect(readPolicy(file)).rejects.toMatchObject({
      code: "invalid_policy",
      message: expect.stringContaining(file),
      problems: [expected],
    });
  });
});
