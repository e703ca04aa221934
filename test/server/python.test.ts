import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { connect } from "rungs";
import { expect, it } from "vitest";
import { nextHold, REFUND } from "../gate/helpers.js";
import { server } from "../support/server.js";

const folder = fileURLToPath(new URL("../../examples/python/", import.meta.url));

async function example() {
  const { url, first_token, close } = await server({ policy: `${folder}rungs.yaml` });
  const rungs = await connect({ url, token: first_token.token });
  const { token, id } = await rungs.createToken({ name: "bot", role: "agent", agents: ["support"] });
  const env = { ...process.env, RUNGS_URL: url, RUNGS_TOKEN: token, no_proxy: "127.0.0.1" };
  // -S leaves out every installed package, and -B writes no cache into the repository.
  const python = (...args) =>
    new Promise((resolve) =>
      execFile("python3", ["-S", "-B", ...args], { cwd: folder, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  return { rungs, python, close, revoke: () => rungs.revokeToken(id) };
}

it("waits for the reviewer, runs the edit once, and fails closed", async () => {
  const { rungs, python, close, revoke } = await example();
  const first = python("guard.py");
  const id = await Promise.race([nextHold(rungs), first.then((early) => expect.fail(JSON.stringify(early)))]);
  await rungs.review(id, { answer: "approve", args: { amount: 25, currency: "USD" } });
  expect(await first).toEqual({ code: 0, stdout: "Refunded 25 USD\n", stderr: "" });
  expect((await rungs.getDecision(id)).result).toMatchObject({ status: "succeeded", output: "Refunded 25 USD" });
  expect((await python("guard.py")).stdout).toMatch(/^Not run \(deny\)/);

  await revoke();
  expect(await python("guard.py")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^Not run: 401/),
  });
  await close();
  expect(await python("guard.py")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^Not run/) });
});

it("reports a tool's error as failed, and its time-out as unknown", async () => {
  const { rungs, python } = await example();
  await rungs.promote({ ...REFUND, action: "refund.issue", grant: true, to: "autonomous", reason: "test" });
  const script = `
from guard import guard
for kind in (ValueError, TimeoutError):
    def issue_refund(currency): raise kind()
    try: guard(issue_refund, {"currency": "USD"}, run="ticket", key=kind.__name__)
    except kind: print("raised")`;
  expect(await python("-c", script)).toEqual({ code: 0, stdout: "raised\nraised\n", stderr: "" });
  expect((await rungs.listDecisions()).items).toMatchObject([{ state: "failed" }, { state: "unknown" }]);
});
