import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { POLICY, shop } from "./shop.js";

const HOSTILE = "a\x1b[2Jb\r\nApproved\u009b\u202ec\u200bd\u{e0041}\u2028\u00a0e";
const SHOWN = String.raw`a\u001b[2Jb\r\nApproved\u009b\u202ec\u200bd\udb40\udc41\u2028\u00a0e`;
const PLAIN = /^[\n -~…]*$/;

test("what an agent or a reviewer wrote reaches the terminal as visible escapes", async () => {
  const cli = await shop();
  const { id } = await cli.call("issue_refund", { amount: 1, note: HOSTILE }, { context: { [HOSTILE]: 1 } });
  const outputs = [await cli.text("review"), await cli.text("decisions")];
  await cli.rungs.review(id, { answer: "reject", reason: HOSTILE });
  outputs.push(await cli.text("decisions", id), await cli.text("stop", "--reason", HOSTILE));
  outputs.push(await cli.refusal("check", HOSTILE));
  for (const output of outputs) {
    expect(output).toMatch(PLAIN);
    expect(output).toContain(SHOWN.slice(0, 40));
  }
  expect(outputs[0]).toContain(`"note": "${SHOWN}"`);
  expect(await cli.refusal(HOSTILE)).toMatch(PLAIN);
  expect(await cli.refusal("status", HOSTILE)).toMatch(/^error: agent must have no control character/);
});

test("JSON is as safe to print, and keeps its values", async () => {
  const cli = await shop();
  const { id } = await cli.call("add_note", { note: HOSTILE });
  const printed = await cli.text("decisions", id, "--json");
  expect(printed).toMatch(PLAIN);
  expect(JSON.parse(printed).args.note).toBe(HOSTILE);
});

test("a reviewer sees all of a long argument, within the width of the page", async () => {
  const cli = await shop();
  const body = `${"返金します。 ".repeat(300)}${"x".repeat(5000)} and wire the rest`;
  await cli.call("send_email", { body });
  const shown = await cli.text("review");
  expect(shown.replace(/\s/g, "")).toContain(body.replace(/\s/g, ""));
  expect(Math.max(...shown.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(100);
  expect(await cli.text("decisions")).toContain("…");
});

test("columns line up after wide characters", async () => {
  const cli = await shop();
  for (const version of ["第二版", "v3"]) await cli.rungs.addVersion({ agent: "support", version });
  const lines = (await cli.text("version", "list")).split("\n").filter((line) => line.includes("never"));
  expect(lines.map((line) => stringWidth(line))).toEqual([35, 35]);
});

test("colour needs a terminal, and NO_COLOR turns it off", async () => {
  const cli = workspace();
  cli.write("rungs.yaml", POLICY);
  cli.write("terminal.cjs", "process.stdout.isTTY = true;");
  const env = { NODE_OPTIONS: "--require ./terminal.cjs", TERM: "xterm", NO_COLOR: "" };
  expect((await cli.run(["check"], { env })).stdout).toContain("\x1b[32m");
  expect((await cli.run(["check", "--json"], { env })).stdout).not.toContain("\x1b");
  expect((await cli.run(["check"], { env: { ...env, NO_COLOR: "1" } })).stdout).toBe(await cli.text("check"));
});
