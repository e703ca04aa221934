import { afterEach, describe, expect, it, vi } from "vitest";
import { openModel } from "../../src/features/evals/judges/model.js";
import { lengthField } from "../../src/features/evals/judges/openai.js";
import { mock, PROVIDERS } from "./helpers.js";

const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"], additionalProperties: false };
const question = { system: "Count.", user: "One.", schema };
const good = { json: { n: 1 } };
const price = { input: 3, output: 15 };
const keyed = { key_env: "RUNGS_JUDGE_KEY" };
const env = { RUNGS_JUDGE_KEY: "sk-own\n" };
const askMany = (model, count) => Promise.all(Array.from({ length: count }, () => model.ask(question)));
const inTurn =
  (...replies) =>
  () =>
    replies.shift() ?? good;

afterEach(() => vi.unstubAllEnvs());

describe.each(PROVIDERS)("over %s", (provider) => {
  async function setUp(script, changes = {}) {
    const models = await mock(script);
    return { ...models, model: openModel(models.judge(provider, { price, ...changes }), { env }) };
  }

  it("gives the parsed answer, its tokens and its cost", async () => {
    const { model, requests } = await setUp(() => good);
    expect(await model.ask(question)).toEqual({
      ok: true,
      value: { n: 1 },
      tokens: { input: 100, output: 20 },
      cost: 0.0006,
    });
    expect(requests).toMatchObject([{ ...question, body: { max_tokens: 2000 } }]);
  });

  it("takes nothing from the SDK's own variables", async () => {
    const elsewhere = await mock(() => good);
    const logged = (["debug", "info", "warn"] as const).map((level) => vi.spyOn(console, level));
    for (const prefix of ["ANTHROPIC", "OPENAI"]) {
      for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
        vi.stubEnv(`${prefix}_${name}`, "stray");
      vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "x-extra: stray\nauthorization: stray\nx-api-key: stray");
      vi.stubEnv(`${prefix}_BASE_URL`, elsewhere.urls[provider]);
      vi.stubEnv(`${prefix}_LOG`, "debug");
    }
    const { model, requests, judge } = await setUp(() => good);
    await model.ask(question);
    await openModel(judge(provider, keyed), { env }).ask(question);
    expect(requests.map(({ headers }) => [headers["x-api-key"], headers.authorization])).toEqual([
      [undefined, undefined],
      provider === "anthropic" ? ["sk-own", undefined] : [undefined, "Bearer sk-own"],
    ]);
    expect(JSON.stringify(requests)).not.toContain("stray");
    expect([elsewhere.requests, logged.flatMap((spy) => spy.mock.calls)]).toEqual([[], []]);
    for (const spy of logged) spy.mockRestore();
  });

  it("follows no redirect", async () => {
    const elsewhere = await mock(() => good);
    const { model } = await setUp(
      () => ({ status: 307, headers: { location: `${elsewhere.urls.openai}/messages` } }),
      keyed,
    );
    expect(await model.ask(question)).toMatchObject({
      fault: "rejected",
      message: expect.stringContaining("redirects"),
    });
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    ["a refusal", { fault: "refused" }, "refused"],
    ["a cut-off reply", { ...good, fault: "cut_off" }, "cut_off"],
    ["prose", { text: "I would say one." }, "malformed"],
  ])("pays for %s, and does not ask again", async (_, reply, fault) => {
    const { model, requests } = await setUp(() => reply, { retries: 3 });
    expect(await model.ask(question)).toMatchObject({ ok: false, fault, cost: 0.0006 });
    expect(requests).toHaveLength(1);
  });

  it.each([
    ["broken JSON", { raw: "{" }, "malformed"],
    ["a huge reply", { json: "x".repeat(2_000_001) }, "malformed"],
    ["a web page", { raw: "<html>", headers: { "content-type": "text/html" } }, "rejected"],
    ["a dropped connection", { fault: "drop" }, "unavailable"],
    ["a reply without usage", { ...good, tokens: null }, undefined],
  ])("counts the worst case for %s", async (_, reply, fault) => {
    const answer = await (await setUp(() => reply)).model.ask(question);
    expect([answer.fault, answer.tokens.output]).toEqual([fault, 2000]);
  });

  it("times out", async () => {
    const { model } = await setUp(() => ({ fault: "hang" }), { timeout_ms: 30 });
    expect(await model.ask(question)).toMatchObject({ fault: "timeout", tokens: { output: 2000 } });
  });

  it("waits as long as a 429 asks, and pays nothing for it", async () => {
    const busy = { status: 429, headers: { "retry-after": "0.05" } };
    const { model, requests } = await setUp(inTurn(busy, { status: 529, headers: { "retry-after-ms": "1" } }), {
      retries: 2,
    });
    expect(await model.ask(question)).toMatchObject({ ok: true, cost: 0.0006 });
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(50);
  });

  it("gives up after its retries", async () => {
    const { model, requests } = await setUp(() => ({ status: 429, headers: { "retry-after-ms": "1" } }), {
      retries: 2,
    });
    expect(await model.ask(question)).toMatchObject({ fault: "rate_limited", cost: 0 });
    expect(requests).toHaveLength(3);
  });

  it.each([
    [{ status: 401 }, "unauthorized", 1],
    [{ status: 403 }, "unauthorized", 1],
    [{ status: 404 }, "rejected", 1],
    [{ status: 429, headers: { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" } }, "rate_limited", 1],
    [{ status: 400 }, "rejected", 5],
    [{ status: 503 }, "unavailable", 5],
  ])("stops asking after %j, and never repeats the key", async (reply, fault, sent) => {
    const { model, requests } = await setUp(() => ({ ...reply, text: "No: sk-own" }), { ...keyed, concurrency: 1 });
    const answers = await askMany(model, 30);
    expect(answers.map((answer) => answer.fault)).toEqual(Array(30).fill(fault));
    expect(requests).toHaveLength(sent);
    expect(JSON.stringify(answers)).not.toContain("sk-own");
  });

  it("pays nothing where nothing listens", async () => {
    const { model, close } = await setUp(() => good);
    await close();
    expect(await model.ask(question)).toMatchObject({ fault: "unavailable", cost: 0 });
  });
});

it("tries again after a time-out", async () => {
  const models = await mock(() => ({ fault: "hang" }));
  const model = openModel(models.judge("openai", { timeout_ms: 20, retries: 1 }));
  expect(await model.ask(question)).toMatchObject({ fault: "timeout", tokens: { output: 4000 } });
});

it("goes on asking a model that works but rejects some questions", async () => {
  const models = await mock(inTurn(good, ...Array(8).fill({ status: 400 })));
  const answers = await askMany(openModel(models.judge("openai", { concurrency: 1 })), 10);
  expect(answers.at(-1).ok).toBe(true);
});

it("spaces requests by per_minute", async () => {
  const models = await mock(() => good);
  const start = performance.now();
  await askMany(openModel(models.judge("openai", { per_minute: 1500 })), 5);
  expect(models.requests.at(-1).at - start).toBeGreaterThanOrEqual(4 * 40);
});

it("ends a wait when it is aborted", async () => {
  const models = await mock(() => good);
  const model = openModel(models.judge("openai", { per_minute: 1 }));
  await model.ask(question);
  await expect(model.ask({ ...question, signal: AbortSignal.timeout(10) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(models.requests).toHaveLength(1);
});

it("sends nothing with a key that no header can hold", async () => {
  const models = await mock(() => good);
  const answer = await openModel(models.judge("openai", keyed), { env: { RUNGS_JUDGE_KEY: "sk-a\nb" } }).ask(question);
  expect(answer).toMatchObject({ fault: "missing_key", message: "RUNGS_JUDGE_KEY holds characters that no key has." });
  expect(models.requests).toEqual([]);
});

it("limits a reply by the field that the endpoint obeys", () => {
  const urls = ["https://api.openai.com/v1", "https://acme.openai.azure.com/openai/v1", "http://localhost:11434/v1"];
  expect(urls.map(lengthField)).toEqual(["max_completion_tokens", "max_completion_tokens", "max_tokens"]);
});
