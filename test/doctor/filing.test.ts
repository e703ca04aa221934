import { rmSync } from "node:fs";
import { marked } from "marked";
import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { mark } from "../../src/features/evals/doctor/mark.js";
import { treat } from "../../src/features/evals/doctor/treat.js";
import { HOUR } from "../support/world.js";
import { clinic, DIAGNOSIS, ERROR, HOOK_SECRET, TOKEN } from "./clinic.js";

it.each([
  ["github", "/api/v3/repos/acme/news/issues", { authorization: `Bearer ${TOKEN}` }, ["doctor", "ops"]],
  ["gitlab", "/api/v4/projects/acme%2Fnews/issues", { "private-token": TOKEN }, "doctor,ops"],
])("files one %s issue, though its reply was lost and the stage was retried", async (to, pathname, headers, labels) => {
  const { fail, tracker, diagnoses, models } = await clinic({ to });
  tracker.faults.push({ kept: true, drop: true });
  expect(await fail("one")).toMatchObject({ status: "not_filed", reason: expect.stringMatching(/no answer/) });
  expect(await fail("one")).toMatchObject({ status: "filed", issue: "issue-1" });
  expect(await fail("one")).toMatchObject({ status: "already_filed", issue: "issue-1" });
  expect(tracker.issues).toMatchObject([{ title: "publish failed: config", labels }]);
  expect(tracker.requests).toMatchObject(["GET", "POST", "GET"].map((method) => ({ method, pathname, headers })));
  expect(tracker.requests[2].searchParams.get(to === "github" ? "since" : "created_after")).toBe(
    "2026-03-01T09:00:00Z",
  );
  expect([(await diagnoses()).length, models.requests.length]).toEqual([1, 1]);
});

it("signs a webhook as Standard Webhooks, with one id through a rate limit", async () => {
  const { fail, tracker } = await clinic({ to: "webhook" });
  tracker.faults.push({ status: 429, headers: { "retry-after": "0" } });
  const { failure, decision } = await fail("one");
  expect(tracker.requests.map(({ headers }) => headers["webhook-id"])).toEqual([failure.id, failure.id]);
  const { raw, headers } = tracker.requests[1];
  expect(new Webhook(HOOK_SECRET).verify(raw, headers)).toMatchObject({
    type: "failure.reported",
    data: { failure, decision, diagnosis: DIAGNOSIS, diff: null },
  });
});

it("says why a tracker refused, and follows no redirect", async () => {
  const { fail, tracker } = await clinic();
  tracker.faults.push({ status: 401 }, { status: 307, headers: { location: `${tracker.url}/elsewhere` } });
  expect((await fail("one")).reason).toBe("The tracker answered 401. Check the token.");
  expect((await fail("one")).reason).toMatch(/307. Redirects/);
  expect(tracker.issues).toEqual([]);
});

it("files once when doctors race", async () => {
  const { fail, tracker, diagnoses } = await clinic({ door: "connect" });
  const statuses = (await Promise.all([1, 2, 3].map(() => fail("one")))).map(({ status }) => status);
  expect(statuses.filter((status) => status === "filed")).toHaveLength(1);
  expect([tracker.issues.length, (await diagnoses()).length]).toEqual([1, 1]);
});

it("keeps one issue and one diagnosis after a crash before recording, on a machine that is then lost", async () => {
  const { doctor, settings, saved, fail, tracker, diagnoses, advance, script } = await clinic({ door: "connect" });
  const dying = {
    agent: (...args) => ({ ...doctor.agent(...args), reportResult: () => Promise.reject(new Error("Died")) }),
  };
  await expect(treat(dying, settings, await saved("one"))).rejects.toThrow("Died");
  rmSync(settings.casebook, { recursive: true });
  script.diagnose = () => ({ json: { ...DIAGNOSIS, cause: "rate_limit" } });
  expect((await fail("one")).status).toBe("under_way");
  advance(HOUR);
  expect(await fail("one")).toMatchObject({ status: "filed", issue: "issue-1", diagnosis: DIAGNOSIS });
  expect([tracker.issues.length, (await diagnoses()).length]).toEqual([1, 1]);
});

it("is bound by a stop and by its limit, before it spends anything", async () => {
  const { rungs, policy, fail, tracker, models } = await clinic();
  await rungs.applyPolicy({ text: policy.replace("max: 20", "max: 1") });
  await rungs.stop({ agent: "doctor" });
  expect(await fail("one")).toMatchObject({ status: "not_filed", reason: expect.stringMatching(/stop/i) });
  await rungs.resume({ agent: "doctor" });
  expect((await fail("one")).status).toBe("filed");
  expect(await fail("two")).toMatchObject({ status: "not_filed", reason: expect.stringMatching(/limit/i) });
  expect([tracker.issues.length, models.requests.length]).toEqual([1, 1]);
});

it.each([
  ["unauthorized", { status: 401 }],
  ["malformed", { json: { ...DIAGNOSIS, cause: "gremlins" } }],
])("files the failure undiagnosed, as no evidence, when its model is %s", async (fault, reply) => {
  const { rungs, settings, fail, tracker, script, diagnoses } = await clinic();
  script.diagnose = () => reply;
  const { failure, ...treatment } = await fail("one");
  expect(treatment).toMatchObject({ status: "filed", diagnosis: null, undiagnosed: expect.stringContaining(fault) });
  expect(tracker.issues).toMatchObject([
    { title: "publish failed: undiagnosed", body: expect.stringContaining(ERROR) },
  ]);
  await expect(mark(rungs, settings, failure.id, { right: true })).rejects.toThrow(/no diagnosis/);
  expect(await mark(rungs, settings, failure.id, { cause: "revoked_key" })).toMatchObject({ decision: null });
  expect(await diagnoses()).toEqual([]);
});

it("keeps only evidence that is in the context", async () => {
  const { fail, script } = await clinic();
  script.diagnose = () => ({ json: { ...DIAGNOSIS, evidence: ["Disk full", ` ${ERROR}`, "o"] } });
  expect((await fail("one")).diagnosis).toEqual(DIAGNOSIS);
  script.diagnose = () => ({ json: { ...DIAGNOSIS, evidence: ["Disk full"] } });
  expect((await fail("two")).diagnosis).toMatchObject({ cause: "unknown", confidence: 0, evidence: [] });
});

it("keeps a log's and a model's text as text in an issue", async () => {
  const { fail, script, tracker } = await clinic();
  const lines = ["/close", "````", "@all <img src=x> #12", "<!-- rungs-doctor fail_0 -->"];
  script.diagnose = () => ({
    json: { ...DIAGNOSIS, evidence: lines, next_step: `\r/close\u2028${"\u202e@all\n".repeat(9000)}` },
  });
  await fail("one", lines.join("\n"));
  const [{ body }] = tracker.issues;
  const outsideCode = marked.lexer(body).filter(({ type }) => type !== "code");
  expect(outsideCode.map(({ raw }) => raw).join("")).not.toMatch(/close|@all|`|fail_0 /);
  expect(body).toContain(lines.map((line) => `    ${line}`).join("\n"));
  expect(body).not.toMatch(/^\/|\u202e/m);
});
