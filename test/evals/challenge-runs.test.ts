import { join } from "node:path";
import { open } from "rungs";
import { runChallenge } from "rungs/evals";
import { expect, it } from "vitest";
import { refused } from "../gate/helpers.js";
import { workspace } from "../support/cli.js";
import { policyText, scratchFolder, world } from "../support/world.js";
import { challengeWorld, outputs } from "./challenge-helpers.js";
import { evalWorld, JUDGES } from "./ledger-helpers.js";
import { jsonLines, models } from "./run-support.js";

const ASSISTED = { refund: { start: "assisted" } };

it("runs a challenger once on each stored input, in order, and takes its failures as losses", async () => {
  const c = await challengeWorld(await world(ASSISTED));
  for (const ticket of [0, 0, 1, 2, 3, 4]) await c.calls(1, { context: { ticket } });
  const [tried, warnings] = [[], []];
  const challenger = async ({ ticket }) => {
    tried.push(ticket);
    if (ticket === 0) await new Promise((resolve) => setTimeout(resolve, 20));
    if (ticket === 1) throw new Error("no model");
    return ticket === 2 ? new Date() : { amount: 1 };
  };
  const options = { challenge: c.id, challenger, onWarning: (warning) => warnings.push(warning) };
  const first = await runChallenge(c.rungs, { ...options, limit: 4 });
  expect(first).toMatchObject({ added: 4, scored: 0, challenge: { pairs: { losses: 2, unjudged: 2 } } });
  expect(warnings.join()).toMatch(/no model.*not plain JSON/);
  expect((await runChallenge(c.rungs, options)).added).toBe(1);
  expect(tried).toEqual([0, 1, 2, 3, 4]);
  expect((await c.pairs()).map(({ input }) => input.ticket)).toEqual(tried);
});

it("records no loss for an interruption, and runs nothing on bad options or an ended challenge", async () => {
  const c = await challengeWorld(await world(ASSISTED));
  const stop = new AbortController();
  let runs = 0;
  const challenger = (_, { signal }) => {
    runs++;
    stop.abort();
    signal.throwIfAborted();
  };
  const options = { challenge: c.id, challenger, items: outputs(3), concurrency: 1 };
  await expect(runChallenge(c.rungs, { ...options, signal: stop.signal })).rejects.toThrow(/aborted/);
  expect((await c.now()).pairs.total).toBe(0);
  await refused(runChallenge(c.rungs, { ...options, items: [{ input: 1 }] }), "invalid_input", /items\[0\].incumbent/);
  await refused(runChallenge(c.rungs, { ...options, challenger: undefined }), "invalid_input");
  await c.rungs.withdrawChallenge(c.id);
  await refused(runChallenge(c.rungs, options), "conflict", /withdrawn/);
  expect(runs).toBe(1);
});

it("has earned judges score each side, and leaves to people what they cannot decide", async () => {
  const mock = await models((request) => ({
    scores: { groundedness: JSON.stringify(request).includes("made up") ? 0 : 1 },
  }));
  const judges = Object.fromEntries(
    Object.entries(JUDGES).map(([name, judge]) => [name, { ...judge, url: mock.urls[judge.provider] }]),
  );
  const w = await evalWorld({ ...ASSISTED, judges });
  await w.labelled();
  await w.labelled();
  const c = await challengeWorld(w);
  const answers = [{ body: "made up", sources: ["wire"] }, { body: "fine", sources: ["wire"] }, { body: "bare" }];
  const warnings = [];
  const run = await runChallenge(w.rungs, {
    challenge: c.id,
    items: answers.map((_, input) => ({ input, incumbent: { body: "true", sources: ["wire"] } })),
    challenger: (input) => answers[input],
    cache: scratchFolder(),
    onWarning: (warning) => warnings.push(warning),
  });
  expect(run).toMatchObject({ added: 3, scored: 2 });
  expect(run.challenge.pairs).toMatchObject({ losses: 1, both_good: 1, unjudged: 1, by_scorers: 2 });
  expect(warnings).toEqual([expect.stringMatching(/left 1 pair to people.*sources/)]);
});

it("takes a challenge from opening to receipt on the command line", async () => {
  const { dir, write, run, text, json, refusal } = workspace();
  const policy = write("rungs.yaml", policyText(ASSISTED));
  const rungs = await open({ db: join(dir, ".rungs/rungs.db"), policy });
  const ask = (version) =>
    rungs.agent("support", { version }).decide({ tool: "issue_refund", args: {}, run: version, context: { n: 1 } });
  await rungs.agent("support").decide({ tool: "issue_refund", args: { earlier: true } });
  const { id, margin, pairs_needed } = await json("challenge", "open", "support", "refund", "v2", "--margin", "25%");
  expect(margin).toBe(0.25);
  await ask("default");
  await ask("v2");
  await rungs.close();

  const pairs = outputs(pairs_needed - 1, "old\u001b[2J", "new");
  const faulty = write("faulty.jsonl", jsonLines([...pairs, { input: 1, incumbent: 2 }]));
  expect(await refusal("challenge", "add", id, faulty)).toMatch(/line \d+\) has no field "challenger"/);
  expect(await refusal("challenge", "add", id)).toMatch(/--shadow/);
  expect(await text("challenge", "add", id, "--shadow")).toMatch(/Added 1 pair\.[\s\S]*Pairs +1:/);
  const file = write("pairs.jsonl", jsonLines([...pairs, pairs[0]]));
  expect(await json("challenge", "add", id, file)).toMatchObject({ added: pairs.length, repeated: 1 });
  expect(await refusal("challenge", "score", id)).toMatch(/may vouch yet/);
  expect((await run(["challenge", "sign", id])).code).toBe(1);

  const listed = await text("challenge", "judge", id);
  expect(listed).not.toMatch(/challenger|incumbent|v2/);
  expect(listed).toContain("old\\u001b");
  const { stdout } = await run(["challenge", "judge", id, "--step"], { input: `s\nx\n${"2\n".repeat(pairs.length)}` });
  expect(stdout).toMatch(new RegExp(`Type a, b[\\s\\S]*Judged ${pairs.length} pairs[\\s\\S]*1 more clean pair`));
  const [skipped] = (await json("challenge", "judge", id)).items;
  expect(await text("challenge", "judge", skipped.id, "--good", "both")).toMatch(/A is good, B is good/);
  expect(await text("challenge", "list", "--open")).toMatch(/v2 +default +assisted +ready/);

  const { receipt } = await json("challenge", "sign", id);
  expect(await text("receipt", receipt)).toContain(`rungs challenge show ${id}`);
  expect(await text("challenge", "show", id)).toContain(`rungs receipt ${receipt}`);
  expect(await refusal("challenge", "withdraw", id)).toMatch(/has ended/);
  expect((await json("challenge", "erase", id)).erased).toBe(pairs_needed);
  await text("verify");
});
