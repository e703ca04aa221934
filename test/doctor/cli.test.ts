import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, open } from "rungs";
import { expect, it, vi } from "vitest";
import { failureOfStage, stampOf } from "../../src/features/evals/doctor/stage-failure.js";
import { workspace } from "../support/cli.js";
import { server } from "../support/server.js";
import { scratchFolder } from "../support/world.js";
import { DIAGNOSIS, ERROR, project } from "./clinic.js";

const watching = (script, ...options) => [
  "doctor",
  "watch",
  "--stage",
  "publish",
  ...options,
  "--",
  "sh",
  "-c",
  script,
];
const FAILING = `echo out; echo "${ERROR}" > /dev/stderr; exit 3`;
const ENDED = { code: 0, how: "ended", interrupted: false, stdout: "", stderr: "" };
const STAGE = { name: "publish", command: ["make"], quality_exits: [] };

it("watches a stage, files its failure, takes a mark and reruns the casebook", async () => {
  const { dir, run, text } = workspace();
  const { policy, tracker, script } = await project({ dir });
  const rungs = await open({ db: join(dir, "rungs.db"), create: true });
  await rungs.applyPolicy({ text: policy });
  await rungs.close();
  script.diagnose = () => ({ json: { ...DIAGNOSIS, next_step: "Mend\u202e it." } });

  const { code, stdout, stderr } = await run(watching(FAILING, "--db", "rungs.db"));
  expect({ code, stdout }).toEqual({ code: 3, stdout: "out\n" });
  expect(stderr).toMatch(
    /^No bucket named prodd\ndoctor: fail_\w+ filed\n.*config \(confidence 0.9\).*Mend\\u202e it/s,
  );
  expect(tracker.issues).toHaveLength(1);
  expect(await text("doctor", "mark", stderr.match(/dec_\w+/)[0], "--right", "--db", "rungs.db")).toMatch(
    /right. Its cause, config/,
  );
  expect(await text("doctor", "--runs", "2")).toMatch(
    /real: 1 case\n.*2 of 2 answers right.*synthetic: 10 cases\n.*2 of 20 answers/s,
  );
});

it("saves a failure that it cannot file, keeps the exit code, and files it at the next waking, through a server", async () => {
  const { dir, run } = workspace();
  const { policy, tracker } = await project({ dir });
  const lost = await run(watching("kill -KILL $$"));
  expect(lost).toMatchObject({ code: 137, stderr: expect.stringMatching(/^warning: The doctor cannot work/) });

  const { url, first_token } = await server();
  const admin = await connect({ url, token: first_token.token });
  await admin.applyPolicy({ text: policy });
  const token = async (holder) => (await admin.createToken(holder)).token;
  const env = {
    RUNGS_URL: url,
    RUNGS_TOKEN: await token({ name: "reader", role: "auditor" }),
    RUNGS_DOCTOR_TOKEN: await token({ name: "doctor", role: "agent", agents: ["doctor"] }),
  };
  const woken = await run(["doctor", "wake", "--json"], { env });
  expect(woken).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(woken.stdout).failures).toMatchObject([{ status: "filed", failure: { kind: "exit" } }]);
  expect(tracker.issues[0].body).toContain("killed by SIGKILL");
});

it("passes a signal on, and sleeps through it and through a quality flag", async () => {
  const { dir, start, run, json } = workspace();
  expect((await json("doctor", "init")).policy).toContain("ceiling: advisory");
  const { child, output, finished } = start(watching("trap 'exit 7' TERM; echo up; while :; do sleep 0.05; done"));
  await vi.waitUntil(() => output.stdout === "up\n", { timeout: 60_000 });
  child.kill("SIGTERM");
  expect(await finished).toEqual({ code: 7, stdout: "up\n", stderr: "" });
  const flagged = await run(watching("cat; exit 3", "--quality-exit", "1,3"), { input: "in" });
  expect(flagged).toEqual({ code: 3, stdout: "in", stderr: "" });
  expect(readdirSync(join(dir, "casebook"))).toEqual(["synthetic"]);
});

it("fails a stage that exits 0 without its output", async () => {
  expect((await workspace().run(watching("true", "--output", "out.jsonl"))).code).toBe(1);
});

it("runs the stage even without its own settings", async () => {
  const { code, stdout, stderr } = await workspace().run(watching("echo ran"));
  expect({ code, stdout }).toEqual({ code: 0, stdout: "ran\n" });
  expect(stderr).toContain("rungs doctor init");
});

it.each([
  ["rungs eval stories", 1, "", false],
  ["npx -y rungs@0.1 --db x.db eval stories", 1, "", false],
  ["node dist/rungs.js eval stories", 1, "", false],
  ["rungs eval stories", 2, "", true],
  ["rungs eval stories", 1, "error: The server is unreachable.", true],
  ["python eval", 1, "", true],
])("for `%s`, exit %i and %j, waking is %s", async (command, code, stderr, wakes) => {
  const failure = await failureOfStage({ ...STAGE, command: command.split(" ") }, { ...ENDED, code, stderr }, null);
  expect(failure !== null).toBe(wakes);
});

it("wakes for an output that is missing, empty or old", async () => {
  const output = join(scratchFolder(), "stories.json");
  const lack = async (before = null) => (await failureOfStage({ ...STAGE, output }, ENDED, before))?.summary;
  expect(await lack()).toMatch(/does not exist/);
  writeFileSync(output, "[ ]\n");
  expect(await lack()).toMatch(/is empty/);
  writeFileSync(output, "[1]");
  expect(await lack()).toBeUndefined();
  expect(await lack(await stampOf(output))).toMatch(/earlier run/);
  expect(await failureOfStage({ ...STAGE, output: "-" }, ENDED, null)).toMatchObject({ kind: "empty_output" });
  expect(await failureOfStage(STAGE, ENDED, null)).toBeNull();
});

it("takes a retry with other times and ids for the same failure, and another error for another", async () => {
  const occasion = async (stderr) =>
    (await failureOfStage(STAGE, { ...ENDED, code: 1, stderr }, null)).occasion.slice(10);
  expect(await occasion("09:00:01 req_a1: 401")).toBe(await occasion("09:07:44 req_b2: 401"));
  expect(await occasion("09:00:01 req_a1: 401")).not.toBe(await occasion("09:00:01 req_a1: 429"));
});
