import { expect, it } from "vitest";
import { POLICY, shop } from "../cli/shop.js";
import { buttonsOf, slackLedger, textOf } from "../notify/helpers.js";
import { HOUR, MINUTE } from "../support/world.js";

const canaries = { share: 1, faults: [{ why: "Ten times what is owed", set: { amount: "args.amount * 10" } }] };

/** Leaves one canary in the inbox. The canary that the first hold draws finds nothing to copy. */
async function plant(rungs, call, advance) {
  const source = await call({ amount: 40 });
  await rungs.review(source.id, { answer: "approve" });
  advance(2 * HOUR);
  await rungs.review((await call({ amount: 7 })).id, { answer: "reject" });
  advance(2 * MINUTE);
  const { items } = await rungs.listDecisions({ state: "held" });
  expect(items).toMatchObject([{ args: { amount: 400 } }]);
  return items[0];
}

it("puts a canary to Slack as any hold, and tells the channel who let it through", async () => {
  const world = await slackLedger({ refund: { canaries } });
  const { id } = await plant(world.rungs, world.call, world.advance);
  const message = await world.posted(1);
  expect([message.text, buttonsOf(message)]).toEqual(["A call waits for approval", ["approve", "reject"]]);
  expect(textOf(message)).toContain(id);
  expect(JSON.stringify(message)).not.toMatch(/canary|owed/i);

  await world.press(message, "approve", "U0RISK");
  expect(textOf(await world.response(1))).toMatch(/A canary was let through.*Ten times what is owed/s);
  expect(textOf(await world.posted(2))).toMatch(/A reviewer was flagged.*risk approved a canary/s);
});

it("shows a canary, the flag and the audit on the command line", async () => {
  let now = Date.now() - 3 * HOUR;
  const policy = POLICY.replace("scope: args.amount < 1000", `canaries: ${JSON.stringify(canaries)}`);
  const cli = await shop(policy, { clock: () => now });
  const advance = (ms) => {
    now += ms;
  };
  await plant(cli.rungs, (args) => cli.call("issue_refund", args), advance);
  const { stdout } = await cli.run(["review", "--by", "sam"], { input: "a\n" });
  const [before, after] = stdout.split("Missed.");
  expect(before).not.toMatch(/canary|owed/i);
  expect(after).toMatch(/Ten\s+times/);

  expect(await cli.text("reviewers")).toMatch(/let 1 of 1 through.*Flagged.*reviewers\s+audit\s+sam/s);
  expect(await cli.json("reviewers", "audit", "sam", "--reason", "Retrained.", "--by", "lead")).toMatchObject({
    name: "sam",
    flag: null,
  });
});
