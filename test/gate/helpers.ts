import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";

export const REFUND = { agent: "support", action: "refund" };
export const APPROVE = { answer: "approve" } as const;
export const REJECT = { answer: "reject" } as const;

/** The status of a guarded call and the rule behind it, such as "denied: scope". */
export async function ruled(call) {
  const { status, decision } = await call;
  return `${status}: ${decision.rule}`;
}

export async function idOf(call) {
  return (await call).decision.id;
}

export function refused(call, code, message = /./) {
  return expect(call).rejects.toMatchObject({ name: "RungsError", code, message: expect.stringMatching(message) });
}

/** The id of the hold that a call still under way has made. */
export function nextHold(rungs) {
  return vi.waitUntil(async () => (await rungs.listDecisions({ state: "held" })).items[0]?.id, {
    interval: 5,
    timeout: 60_000,
  });
}

/** The names of the files in a folder whose bytes hold the text. */
export function filesHolding(folder, text) {
  return readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes(text));
}

/** A check service on loopback. `answer` gets the response and the request's parsed body. */
export async function checkService(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const body = text ? JSON.parse(text) : null;
    requests.push({ method: request.method, path: request.url, type: request.headers["content-type"], body });
    answer(response, body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/check`, requests, close };
}
