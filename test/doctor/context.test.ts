import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { rerun } from "../../src/features/evals/doctor/rerun.js";
import { stripperFor } from "../../src/features/evals/doctor/secrets.js";
import { readSettings } from "../../src/features/evals/doctor/settings.js";
import { scratchFolder } from "../support/world.js";
import { clinic, DIAGNOSIS, ERROR, setEnv, TOKEN } from "./clinic.js";

const BODY = "Zq81LmN0pXw7Rt5YuV3c";

it.each([
  ...["sk-ant-", "ghp_", "github_pat_", "glpat-", "xoxb-", "whsec_", "AIza"].map((prefix) => `got ${prefix}${BODY}.`),
  `postgres://app:p@${BODY}@db/x`,
  `> Authorization: Digest ${BODY}`,
  `{"x-api-key": "${BODY}"}`,
  `sent Bearer ${BODY}`,
  `GET /feed?api_key=${BODY}&page=2`,
  `DB_PASSWORD='${BODY}'`,
  `deploy --token ${BODY}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n-----END RSA PRIVATE KEY-----`,
  `${BODY.repeat(3)}\n-----END PRIVATE KEY-----`,
  `eyJhbGciOiJI.eyJzdWIiOiIx.${BODY}`,
  `ghp_\x1b[31m${BODY}`,
])("strips %j", (line) => {
  const stripped = stripperFor({})(`before\n${line}\nafter`);
  expect(stripped).not.toContain(BODY);
  expect(stripped).toMatch(/^before\n.*\[redacted\].*\nafter$/s);
});

it("strips the variables that a policy can name as secrets, whatever follows their prefix", () => {
  const env = { RUNGS_JUDGE_LOCAL: "plain-one", RUNGS_NOTIFY_OPS: "https://example.com/plain-two" };
  expect(stripperFor(env)(Object.values(env).join(" "))).toBe("[redacted] [redacted]");
});

it("leaves alone what a diagnosis needs", () => {
  const log =
    "401 at https://api.example.com/v1\napiKey: process.env.KEY\nmax_tokens: 2000\nin /srv/news by Ada L\nnpm_config_registry_url";
  expect(stripperFor({ PWD: "/srv/news", GIT_AUTHOR_NAME: "by Ada L", USE_TOKEN: "1" })(log)).toBe(log);
});

it("strips a variable's value however it is encoded", () => {
  const secrets = fc.stringMatching(/^[a-z0-9][a-z0-9 +/&"?>~]{14,30}[a-z]$/);
  fc.assert(
    fc.property(secrets, fc.constantFrom("", "u:", "me:", "you:"), (secret, user) => {
      const strip = stripperFor({ CMS_SECRET: secret });
      const inside = Buffer.from(`${user}${secret}!`);
      for (const spelt of [secret, encodeURIComponent(secret), inside.toString("base64"), inside.toString("base64url")])
        expect(strip(`<${spelt}>`)).toMatch(/^<.{0,6}\[redacted\].{0,5}>$/);
    }),
    { seed: 7, numRuns: 100 },
  );
});

it("lets no secret reach the model, the ledger, the casebook or the tracker", async () => {
  const { rungs, settings, fail, script, models, tracker, dir } = await clinic();
  setEnv({ CMS_KEY: "plain-words-one", DATABASE_URL: "postgres://app:plain%20words-two@db/x", REGION: "plain-region" });
  writeFileSync(join(dir, "pipeline.yaml"), "key: plain-words-one\n");
  script.diagnose = () => ({ json: { ...DIAGNOSIS, next_step: `Use plain-words-one, or ghp_${BODY}` } });
  const treatment = await fail("one", `${"x".repeat(50_000)}\n${ERROR}\nplain-words-one plain words-two ${TOKEN}`);
  const seen = [
    models.requests[0].user,
    JSON.stringify(await rungs.listDecisions()),
    readFileSync(join(settings.casebook, "real", `${treatment.failure.id}.yaml`), "utf8"),
    tracker.issues[0].body,
    JSON.stringify(treatment),
  ];
  for (const text of seen) {
    expect(text).toContain("[redacted]");
    expect(text).not.toMatch(new RegExp(`words-one|words-two|plain-region|${TOKEN}|${BODY}`));
  }
  expect(JSON.parse(seen[0]).context.stderr.length).toBeLessThan(12_100);
  expect(JSON.parse(seen[0]).context["variables set"]).toContain("CMS_KEY");
});

it("reads named files and git's record, and follows no link out of the project or to a secret", async () => {
  const { dir, saved } = await clinic({
    settings: { files: ["pipeline.yaml", "out.txt", "in.txt", "gone.txt", "casebook"] },
  });
  const outside = join(scratchFolder(), "notes.txt");
  for (const file of [outside, join(dir, ".env")]) writeFileSync(file, "hidden");
  symlinkSync(outside, join(dir, "out.txt"));
  symlinkSync(".env", join(dir, "in.txt"));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: dir,
      stdio: "ignore",
    });
  git("init");
  git("add", "pipeline.yaml");
  git("commit", "-m", "Name the bucket");
  writeFileSync(join(dir, "pipeline.yaml"), "bucket: other\n");
  expect((await saved("one")).context).toMatchObject({
    "file pipeline.yaml": "bucket: other\n",
    "unread out.txt": "It is outside the project.",
    "unread in.txt": "It is where secrets are kept.",
    "unread gone.txt": "It does not exist.",
    "unread casebook": "It is not a file.",
    "recent commits": expect.stringContaining("Name the bucket"),
    "uncommitted changes": expect.stringContaining("pipeline.yaml | 2"),
  });
});

it("reports every fault of its settings, by line", async () => {
  const file = join(scratchFolder(), "doctor.yaml");
  const lines = [
    "casebok: x",
    "files: [.env.local, ../up]",
    "causes: { Disk full: No room }",
    "github: { repo: news }",
    "gitlab: { project: a }",
  ];
  writeFileSync(file, `\ufeff${lines.join("\r\n")}`);
  const { problems } = await readSettings(file).catch((error) => error);
  expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual(
    [
      /^1 Unknown key "casebok"/,
      /^1 Missing key "model"/,
      /^2 .*secrets/,
      /^2 .*outside/,
      /^3 .*name a cause/,
      /^4 repo must/,
      /^5 .*both/,
    ].map((each) => expect.stringMatching(each)),
  );
});

it("takes the user's own taxonomy, with unknown", async () => {
  const { fail, script, models } = await clinic({ settings: { causes: { disk_full: "No room is left." } } });
  script.diagnose = () => ({ json: { ...DIAGNOSIS, cause: "disk_full" } });
  expect((await fail("one")).diagnosis.cause).toBe("disk_full");
  expect(models.requests[0].schema.properties.cause.enum).toEqual(["disk_full", "unknown"]);
  expect(models.requests[0].system).toContain("No room is left.");
});

it("refuses a synthetic case among the real ones", async () => {
  const { settings, saved } = await clinic();
  await saved("one");
  copyFileSync(join(settings.casebook, "synthetic/config.yaml"), join(settings.casebook, "real/config.yaml"));
  await expect(rerun(settings, 1)).rejects.toThrow(/real.config.yaml: It is a synthetic case/);
});
