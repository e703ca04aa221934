import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { open } from "rungs";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { server } from "../support/server.js";
import { policyText, scratchFolder } from "../support/world.js";

export const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;
export const SECRET = newSecret();
export const SLACK_TOKEN = "xoxb-for-the-mock";
export const SIGNING_SECRET = "signing-secret-for-the-mock";

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value as string);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Records each request. `answer` gives its reply, or a promise of one. */
export async function mock(answer = (_request) => ({})) {
  const requests = [];
  const listener = createServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    const request = { path: incoming.url, headers: incoming.headers, body, json: JSON.parse(body) };
    requests.push(request);
    const { status = 200, headers = {}, json = {} } = await answer(request);
    outgoing.writeHead(status, headers).end(JSON.stringify(json));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    listener.closeAllConnections();
    listener.close();
  });
  const nth = (count, path = "") =>
    eventually(() => requests.filter((each) => each.path.startsWith(path))[count - 1] ?? missing(count, path));
  return { url: `http://127.0.0.1:${(listener.address() as { port: number }).port}`, requests, nth };
}

function missing(count, path) {
  throw new Error(`Request ${count} to ${path || "the mock"} has not come.`);
}

export function hook(name, url, more = {}) {
  return { name, webhook: { url, secret_env: "RUNGS_NOTIFY_SECRET" }, ...more };
}

/** A ledger that is written from this process, as the command line would, with no server until `serve`. */
export async function ledger(notify, policy = {}, db = join(scratchFolder(), "rungs.db")) {
  setEnv({ RUNGS_NOTIFY_SECRET: SECRET });
  let now = Date.parse("2026-03-02T09:00:00Z");
  const clock = () => now;
  const rungs = await open({ db, clock, identity: { name: "lead", role: "admin" } });
  onTestFinished(() => rungs.close());
  const rules = policyText({ ...policy, refund: { start: "advisory", ...policy.refund } });
  await rungs.applyPolicy({ text: rules + stringify({ notify }) });
  const agent = rungs.agent("support");
  let serial = 0;
  return {
    rungs,
    db,
    agent,
    clock,
    advance: (ms) => {
      now += ms;
    },
    serve: () => server({ db, clock }),
    call: (args: object = { amount: serial++ }, options = {}) =>
      agent.decide({ tool: "issue_refund", args, ...options }),
    deliveries: async (query = {}) => (await rungs.listDeliveries(query)).items,
  };
}

export const CHANNEL = {
  name: "approvals",
  slack: { channel: "C0123", reviewers: { U0LEAD: "lead", U0RISK: "risk" } },
};

export const POSTED = { json: { ok: true, channel: "C0123", ts: "1000.000100" } };

/** A served ledger whose Slack is a mock. */
export async function slackLedger(policy = {}, { targets = [CHANNEL], answer = (_request) => POSTED } = {}) {
  const slack = await mock(answer);
  setEnv({
    RUNGS_SLACK_API_URL: `${slack.url}/api`,
    RUNGS_NOTIFY_SLACK_TOKEN: SLACK_TOKEN,
    RUNGS_NOTIFY_SLACK_SIGNING_SECRET: SIGNING_SECRET,
  });
  const world = await ledger(targets, policy);
  let running: Awaited<ReturnType<typeof server>>;
  const start = async () => {
    running ??= await world.serve();
    return running;
  };

  /** Presses a button as Slack reports it, and returns the status of the acknowledgement. */
  async function press(message, action_id, user, options = {}) {
    const { secret = SIGNING_SECRET, age = 0, after = 30, response_url = `${slack.url}/respond`, ...rest } = options;
    const { value } = message.blocks.at(-1).elements.find((each) => each.action_id === action_id);
    const actions = [{ type: "button", action_id, value, action_ts: `${1000 + after}.000100`, ...rest }];
    const container = { type: "message", message_ts: "1000.000100", channel_id: "C0123" };
    const payload = JSON.stringify({ type: "block_actions", user: { id: user }, container, response_url, actions });
    const body = new URLSearchParams({ payload }).toString();
    const timestamp = String(Math.floor(Date.now() / 1000) - age);
    const response = await fetch(`${running.url}/v1/slack/interactions`, {
      method: "POST",
      headers: {
        "content-type": "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": timestamp,
        "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
      },
      body,
    });
    await response.arrayBuffer();
    return response.status;
  }

  /** Lets the channel's pauses pass until the request has come. */
  const paced = (path) => async (count) => {
    await start();
    return eventually(async () => {
      const request = slack.requests.filter((each) => each.path === path)[count - 1];
      if (request) return request.json;
      // Time stands still during a request, or a slow machine would see its lease run out.
      if ((await world.deliveries()).every(({ attempts }) => attempts === 0)) world.advance(200);
      return missing(count, path);
    });
  };
  return {
    ...world,
    slack,
    start,
    press,
    posted: paced("/api/chat.postMessage"),
    updated: paced("/api/chat.update"),
    response: async (count) => (await slack.nth(count, "/respond")).json,
  };
}

export const textOf = (message) => message.blocks.flatMap((block) => block.text?.text ?? []).join("\n");
export const buttonsOf = (message) =>
  message.blocks.flatMap((block) => block.elements ?? []).map((each) => each.action_id);

/** Judges enough shadow calls good to earn advisory. */
export async function earn({ call, rungs }) {
  const calls = await Promise.all(Array.from({ length: 19 }, () => call()));
  await rungs.recordOutcomes(calls.map(({ id }) => ({ id, good: true })));
  return calls;
}
