import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { compileCheck } from "../../src/features/evals/run/checks.js";
import { Sampler } from "../../src/features/evals/run/sample.js";

const compile = (check, commands = true) =>
  compileCheck({ name: "c", timeout_ms: 30_000, field: null, ...check }, { commands });
const score = async (check, item) => (await compile(check)).score(item);

describe("phrases", () => {
  it.each([
    ["delve", "Let us DELVE.", false],
    ["delve", "_delve_", false],
    ["delve", "She delved, to delve", false],
    ["delve", "She delved", true],
    ["caf", "café", true],
    ["café", "CAFE\u0301", false],
    ["it's worth noting", "It’s\u00a0worth \r\n noting", false],
    ["final", "ﬁ\u200bnal", false],
    ["straße", "STRASSE", false],
    ["c++", "in C++17", false],
    ["a.b", "axb", true],
    ["深入", "让我们深入探讨", false],
  ])("%j in %j passes: %j", async (phrase, body, passed) => {
    expect(await score({ kind: "phrases", phrases: [phrase] }, { parts: [{ body }] })).toMatchObject({ passed });
  });

  it("looks only in its field, within one text, and gives no score without the field", async () => {
    const check = { kind: "phrases", phrases: ["deep dive"], field: "post.lines" };
    expect((await score(check, { title: "deep dive", post: { lines: ["deep", "dive"] } })).passed).toBe(true);
    expect((await score(check, { post: { lines: ["a deep dive"] } })).passed).toBe(false);
    expect((await score(check, { title: "x" })).value).toBeNull();
  });
});

describe("schema", () => {
  it("says where an item departs from it, in any of three drafts", async () => {
    for (const $schema of [
      "http://json-schema.org/draft-07/schema#",
      "https://json-schema.org/draft/2019-09/schema",
      undefined,
    ]) {
      const schema = { $schema, properties: { title: { type: "string" } } };
      expect(await score({ kind: "schema", schema }, { title: 3 })).toMatchObject({
        value: 0,
        reason: "item.title must be string",
      });
    }
    expect((await score({ kind: "schema", schema: { required: ["constructor"] } }, {})).passed).toBe(false);
  });

  it.each([{ requird: ["a"] }, { type: "text" }, { $ref: "other.json" }, { $async: true }])(
    "refuses %j",
    async (schema) => {
      await expect(compile({ kind: "schema", schema })).rejects.toMatchObject({ code: "invalid_policy" });
    },
  );
});

it("fails an item on which an expression errors", async () => {
  const check = { kind: "expr", expr: "size(item.title) < 5" };
  const scores = await Promise.all([{ title: "ok" }, { title: "too long" }, {}].map((item) => score(check, item)));
  expect(scores.map(({ passed }) => passed)).toEqual([true, false, false]);
});

describe("a command", () => {
  const shell = (script, more = {}) => ({ kind: "command", command: ["sh", "-c", script], ...more });

  it("passes on 0, fails on 1 with what it printed, and gives no score otherwise", async () => {
    expect((await score(shell("grep -q fine"), { body: "fine" })).passed).toBe(true);
    expect(await score(shell("echo no link; exit 1"), {})).toMatchObject({ passed: false, reason: "no link" });
    expect(await score(shell("exit 2"), {})).toMatchObject({ value: null, reason: "its command exited with code 2" });
    expect((await score(shell("sleep 60; true", { timeout_ms: 20 }), {})).reason).toBe("its command took over 20 ms");
    expect((await score({ kind: "command", command: ["./absent"] }, {})).reason).toMatch(/could not start/);
  });

  it("gets no token and no key", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ["RUNGS_TOKEN", "RUNGS_JUDGE_A", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"])
      vi.stubEnv(name, "secret");
    vi.stubEnv("DESK", "night");
    const check = shell("echo $DESK$RUNGS_TOKEN$RUNGS_JUDGE_A$ANTHROPIC_API_KEY$OPENAI_API_KEY; exit 1");
    expect((await score(check, {})).reason).toBe("night");
  });
});

it("posts the item to a URL, and stops asking one that never answers", async () => {
  let asked = 0;
  const server = createServer(async (request, response) => {
    asked++;
    response.end(JSON.stringify({ pass: (await json(request)).fine }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const check = await compile({ kind: "url", url: `http://127.0.0.1:${server.address().port}` });
  expect([(await check.score({ fine: true })).passed, (await check.score({ fine: false })).passed]).toEqual([
    true,
    false,
  ]);
  for (let item = 0; item < 50; item++) expect((await check.score({})).value).toBeNull();
  expect(asked).toBe(22);
});

describe("the sample", () => {
  const entries = (sizes) =>
    Object.entries(sizes).flatMap(([desk, size]) =>
      Array.from({ length: size }, (_, n) => ({ key: `${desk}${n}`, item: { desk } })),
    );
  function draw(list, size, seed = "s") {
    const sampler = new Sampler({ size, by: "desk" }, seed);
    for (const entry of list) sampler.add(entry);
    return [...sampler.draw()];
  }

  it("is proportional, with one of each stratum, and its weights add up to all the items", () => {
    const sample = draw(entries({ a: 750, b: 249, c: 1 }), 21);
    expect(["a", "b", "c"].map((desk) => sample.filter(([key]) => key[0] === desk).length)).toEqual([15, 5, 1]);
    expect(sample.reduce((sum, [, weight]) => sum + weight, 0)).toBeCloseTo(1000);
    expect(draw(entries({ a: 3, b: 2 }), 50).map(([, weight]) => weight)).toEqual([1, 1, 1, 1, 1]);
  });

  it("follows the seed and not the order", () => {
    const all = entries({ a: 200, b: 200 });
    expect(draw(all.toReversed(), 9)).toEqual(draw(all, 9));
    expect(draw(all, 9, "t")).not.toEqual(draw(all, 9));
  });

  it("gives each item of a stratum the same chance", () => {
    const drawn = Object.fromEntries(entries({ a: 10 }).map(({ key }) => [key, 0]));
    for (let seed = 0; seed < 1000; seed++) for (const [key] of draw(entries({ a: 10 }), 2, `${seed}`)) drawn[key]++;
    for (const times of Object.values(drawn)) expect(Math.abs(times - 200)).toBeLessThan(45);
  });

  it("refuses more strata than it can hold", () => {
    expect(() => draw(entries({ a: 1, b: 1, c: 1 }), 2)).toThrow(/more than 2 values, and a sample of 2/);
    const many = Object.fromEntries(Array.from({ length: 201 }, (_, n) => [`d${n}-`, 1]));
    expect(() => draw(entries(many), 1000)).toThrow(/more than 200 values, which is the limit/);
  });
});
