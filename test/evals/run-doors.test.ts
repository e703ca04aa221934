import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { connect, open } from "rungs";
import { expect, it, onTestFinished, vi } from "vitest";
import { workspace } from "../support/cli.js";
import { server } from "../support/server.js";
import { DAY, scratchFolder } from "../support/world.js";
import { articles, jsonLines, models, newsPolicy, scoreOf } from "./run-support.js";

it("scores a file, takes labels and tests checks from the command line", async () => {
  const mock = await models(() => ({ scores: { persona: 4, groundedness: 0.5 } }));
  const { dir, write, run, text, refusal } = workspace();
  const action = {
    checks: [{ name: "titled", expr: "has(args.title)" }],
    known_failures: [{ name: "rude", args: { title: "Rude" } }],
  };
  const policy = write("rungs.yaml", newsPolicy({ mock, action }));
  await (await open({ db: join(dir, ".rungs/rungs.db"), policy })).close();
  const args = ["eval", "news", write("items.jsonl", jsonLines(articles(2))), "--cycle", "first"];

  const shown = await text(...args);
  expect(shown).toMatch(/^degraded: groundedness\n/);
  expect(shown).toMatch(/groundedness +mean 0.5 +mean ≥ 0.95 +missed +2 of 2 +report-only/);
  expect(shown).toMatch(/Publication +not blocked/);
  const strict = await run([...args, "--strict", "--json"]);
  expect(strict.code).toBe(1);
  expect(await refusal("eval", "nows")).toMatch(/Did you mean "news"/);

  expect(await refusal("label", "itm_any", "--bad")).toMatch(/--failed NAME, or give --other/);
  const { stdout } = await run(["label", "--step"], { input: "b\n\n4\nInvented\nq\n" });
  expect(stdout.split("Labelled")[0]).not.toMatch(/failed|passed|0\.5/);
  expect(stdout).toMatch(/bad, failing groundedness[\s\S]*Labelled 1 of 2 items/);
  expect(await text("eval-cycles", JSON.parse(strict.stdout).id)).toMatch(
    /groundedness: failed at 0.5.*Not shown: 1 item awaiting a label/s,
  );
  const empty = await text("eval", "news", write("empty.jsonl", ""), "--cycle", "empty");
  const abandon = empty.match(/rungs\s+(eval-cycles\s+\w+\s+--abandon)/)[1].split(/\s+/);
  expect(await refusal(...abandon)).toMatch(/--reason/);
  expect(await text(...abandon, "--reason", "No news")).toMatch(/^abandoned\n/);
  expect(await text("evals", "news")).toMatch(/groundedness +report-only +mean ≥ 0.95 +1 /);
  expect(await text("calibrate", "--eval", "news")).toMatch(/1 of the 20 labels/);
  expect(await run(["test-checks", "newsroom", "publish"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/rude +missed/),
  });
});

it("names the judges' keys and the next command for a new pipeline", async () => {
  expect(await workspace().text("init", "--preset", "pipeline")).toMatch(/OPENAI_API_KEY.*rungs eval batch/s);
});

it.each(["check", "apply"])("%s refuses a JSON Schema that cannot be used", async (command) => {
  const { dir, write, run } = workspace();
  write("rungs.yaml", newsPolicy({ checks: { banned: { schema: { requierd: ["title"] } } } }));
  const { code, stderr } = await run([command]);
  expect([code > 0, existsSync(join(dir, ".rungs"))]).toEqual([true, false]);
  expect(stderr).toMatch(/rungs.yaml: error: The check "banned".*requierd/s);
});

it.each(["", "1"])("a server scores a day that has ended, with RUNGS_EVAL_COMMANDS=%j", async (allowed) => {
  vi.stubEnv("RUNGS_EVAL_COMMANDS", allowed);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = scratchFolder();
  const [db, trace] = [join(folder, "rungs.db"), join(folder, "ran")];
  const began = Date.parse("2026-03-02T09:00:00Z");
  const earlier = await open({ db, clock: () => began });
  const checks = { banned: { command: ["touch", trace] } };
  await earlier.applyPolicy({ text: newsPolicy({ schedule: true, checks }) });
  await earlier.agent("newsroom").decide({ tool: "publish", args: articles(1)[0] });
  await earlier.close();

  const { url, first_token, logs } = await server({ db, clock: () => began + DAY });
  await vi.waitUntil(() => JSON.stringify(logs).includes("scored a cycle"), { timeout: 30_000 });
  const [cycle] = (await (await connect({ url, token: first_token.token })).listEvalCycles()).items;
  expect(cycle).toMatchObject({ cycle: "2026-03-02", by: "schedule", status: allowed ? "passed" : "degraded" });
  expect([scoreOf(cycle, "banned").scored, existsSync(trace)]).toEqual(allowed ? [1, true] : [0, false]);
  expect(JSON.stringify(logs).includes("RUNGS_EVAL_COMMANDS=1")).toBe(!allowed);
});

it("takes a check's command with it when it is interrupted", async () => {
  const { dir, write, text, start } = workspace();
  const pipe = join(dir, "alive");
  execFileSync("mkfifo", [pipe]);
  write(
    "rungs.yaml",
    newsPolicy({ checks: { banned: { command: ["sh", "-c", "exec sleep 200 > alive"], timeout: "4m" } } }),
  );
  await text("apply");
  const { child, finished } = start(["eval", "news", write("items.jsonl", jsonLines(articles(1))), "--cycle", "one"]);
  // The pipe opens once the command runs, and ends when it has gone.
  const held = createReadStream(pipe).resume();
  await once(held, "open");
  child.kill("SIGINT");
  await Promise.all([once(held, "end"), finished]);
  expect(child.signalCode).toBe("SIGINT");
});
