import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { parse, stringify } from "yaml";
import { initDoctor } from "../../src/features/evals/doctor/init.js";
import { readSettings } from "../../src/features/evals/doctor/settings.js";
import { admit, treat } from "../../src/features/evals/doctor/treat.js";
import { startModels } from "../support/models.js";
import { DOORS } from "../support/server.js";
import { scratchFolder } from "../support/world.js";

export const TOKEN = "tracker-pass-0123";
export const HOOK_SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
export const ERROR = "No bucket named prodd";
export const DIAGNOSIS = { cause: "config", confidence: 0.9, evidence: [ERROR], next_step: "Mend the name." };
export const DIFF = "--- a/pipeline.yaml\n+++ b/pipeline.yaml\n@@ -1 +1 @@\n-bucket: prodd\n+bucket: prod\n";

export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** GitHub, GitLab and a webhook's receiver, on loopback. Each of `faults` spoils one POST, and `kept` stores it first. */
export async function startTracker() {
  const [issues, requests, faults] = [[], [], []];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://tracker");
    const raw = await text(request);
    requests.push({ method: request.method, pathname, searchParams, headers: request.headers, raw });
    const answer = (status, value, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(value));
    // GitLab searches with PostgreSQL's parser, which skips comments.
    const found = ({ description = "" }) =>
      description.replace(/<!--.*?-->/g, "").includes(searchParams.get("search") ?? "");
    if (request.method === "GET") return answer(200, issues.filter(found));
    const fault = faults.shift();
    const address = { [pathname.includes("/projects/") ? "web_url" : "html_url"]: `issue-${issues.length + 1}` };
    if (!fault || fault.kept) issues.push({ ...JSON.parse(raw), ...address });
    if (fault?.drop) return response.destroy();
    return fault ? answer(fault.status, {}, fault.headers) : answer(201, issues.at(-1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, issues, requests, faults };
}

/** A project as `rungs doctor init` leaves it, pointed at a scripted model and a mock tracker. */
export async function project({ dir = scratchFolder(), to = "github", settings: more = {} } = {}) {
  const script = { diagnose: () => ({ json: DIAGNOSIS }), diff: () => ({ json: { diff: DIFF } }) };
  const models = await startModels((asked) => (asked.schema.properties.diff ? script.diff() : script.diagnose(asked)));
  onTestFinished(models.close);
  const tracker = await startTracker();
  setEnv({ TRACKER: TOKEN, HOOK: HOOK_SECRET });
  const file = join(dir, "doctor.yaml");
  const { policy } = await initDoctor(file);
  const places = {
    github: { repo: "acme/news", url: `${tracker.url}/api/v3/`, token_env: "TRACKER", labels: ["doctor", "ops"] },
    gitlab: { project: "acme/news", url: `${tracker.url}/api/v4`, token_env: "TRACKER", labels: ["doctor", "ops"] },
    webhook: { url: `${tracker.url}/hook`, secret_env: "HOOK" },
  };
  const model = { provider: "openai", model: "scripted", family: "scripted", url: models.urls.openai, retries: 0 };
  const starter = parse(readFileSync(file, "utf8"));
  writeFileSync(file, stringify({ ...starter, model, files: ["pipeline.yaml"], [to]: places[to], ...more }));
  writeFileSync(join(dir, "pipeline.yaml"), "bucket: prodd\n");
  return { dir, file, policy, script, models, tracker, settings: await readSettings(file) };
}

/** A project and a ledger, on a clock that the test moves. The doctor has only an agent's rights. */
export async function clinic({ door = "open", ...options } = {}) {
  const made = await project(options);
  let now = Date.parse("2026-03-02T09:00:00Z");
  const rungs = await DOORS[door]({ db: ":memory:", clock: () => now, identity: { name: "lead", role: "admin" } });
  onTestFinished(() => rungs.close());
  await rungs.applyPolicy({ text: made.policy });
  const doctor = rungs.as({ name: "doctor", role: "agent", agents: ["doctor"] });
  const saved = (occasion, stderr = ERROR, settings = made.settings) =>
    admit(settings, { kind: "exit", stage: "publish", summary: "It exited 1.", occasion, logs: { stderr } });
  return {
    ...made,
    rungs,
    doctor,
    saved,
    fail: async (occasion, stderr = ERROR, settings = made.settings) =>
      treat(doctor, settings, await saved(occasion, stderr, settings)),
    diagnoses: async () => (await rungs.listDecisions({ action: "diff.propose" })).items,
    clock: () => now,
    advance: (ms) => {
      now += ms;
    },
  };
}
