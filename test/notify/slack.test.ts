import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, it } from "vitest";
import { DAY, QUICK_BAR } from "../support/world.js";
import { buttonsOf, CHANNEL, earn, eventually, mock, POSTED, SLACK_TOKEN, slackLedger, textOf } from "./helpers.js";

const PRIVATE = { response_type: "ephemeral", replace_original: false };

describe("a hold's message", () => {
  it("keeps an agent's text as text", async () => {
    const world = await slackLedger({ refund: { redact: ["card"] } });
    const note = "<!channel> *now* &lt; :tada: https://example.com \u202e\u200b\u{e0041}\nApproved by: lead";
    await world.call({ note, card: "4242-4242" }, { run: "<@U0LEAD>\u202e", context: { total: 40 } });
    const message = await world.posted(1);

    expect(world.slack.requests[0].headers.authorization).toBe(`Bearer ${SLACK_TOKEN}`);
    expect(message).toMatchObject({
      channel: "C0123",
      text: "A call waits for approval",
      mrkdwn: false,
      unfurl_links: false,
    });
    for (const { text } of message.blocks.slice(0, -1))
      expect(text).toMatchObject({ type: "plain_text", emoji: false });
    const text = textOf(message);
    expect(text).toContain(
      String.raw`"&lt;!channel&gt; *now* &amp;lt; :tada: https://example.com \u202e\u200b\udb40\udc41\nApproved by: lead"`,
    );
    expect(text).toContain(String.raw`Run: &lt;@U0LEAD&gt;\u202e`);
    expect(text).toMatch(/"card": "\[redacted\]".*"total": 40/s);
    expect(JSON.stringify(message)).not.toMatch(/4242-4242|[<>\u202e]/);
  });

  it("shows long arguments whole, or says that it cannot and offers no approval", async () => {
    const world = await slackLedger();
    const note = "a<😀".repeat(600);
    await world.call({ note }, { context: { history: "h".repeat(5000) } });
    await world.call({ note: "x".repeat(8000) });
    await world.call({ note: " ".repeat(6000) });
    const [fits, ...others] = [await world.posted(1), await world.posted(2), await world.posted(3)];

    const texts = fits.blocks.flatMap((block) => block.text?.text ?? []);
    expect(texts.filter((text) => text.length > 3000 || !text.isWellFormed() || /&\w*$/.test(text))).toEqual([]);
    expect(texts.join("")).toContain(note.replaceAll("<", "&lt;"));
    expect(textOf(fits)).toContain("The context's values are too long");
    expect(buttonsOf(fits)).toEqual(["approve", "reject"]);
    for (const message of others) {
      expect(textOf(message)).toContain("The arguments are too long for Slack");
      expect(buttonsOf(message)).toEqual(["reject"]);
    }
  });

  it("is updated when the hold is answered elsewhere, even while it is being posted, or expires", async () => {
    let first: { id: string };
    const answer = async () => {
      if (world.slack.requests.length === 1) await world.rungs.review(first.id, { answer: "reject" });
      return POSTED;
    };
    const world = await slackLedger({}, { answer });
    first = await world.call();
    const rejected = await world.updated(1);
    expect(rejected).toMatchObject({ channel: "C0123", ts: "1000.000100", text: "A call was rejected" });

    await world.call();
    await world.posted(2);
    await eventually(async () => expect(await world.deliveries()).toEqual([]));
    world.advance(DAY);
    const expired = await world.updated(2);
    expect([expired.text, buttonsOf(expired), buttonsOf(rejected)]).toEqual(["A call expired unanswered", [], []]);
  });
});

it("paces a channel across its targets, retries a passing error, and gives up on a lasting one", async () => {
  const errors = ["internal_error", "channel_not_found"];
  const answer = () => ({ json: { ok: false, error: errors.shift() } });
  const world = await slackLedger({}, { targets: [CHANNEL, { ...CHANNEL, name: "second" }], answer });
  await world.call();
  await world.start();
  const passing = { state: "pending", error: "Slack answered internal_error." };
  await eventually(async () => expect(await world.deliveries()).toMatchObject([passing, { attempts: 0 }]));
  world.advance(1200);
  const lasting = { state: "failed", attempts: 1, error: "Slack answered channel_not_found." };
  await eventually(async () => expect(await world.deliveries()).toMatchObject([passing, lasting]));
});

it("tells of other events without arguments or buttons", async () => {
  const world = await slackLedger({ refund: { start: "autonomous" } });
  const { id } = await world.call({ note: "an argument" }, { run: "ticket" });
  await world.agent.reportResult(id, { status: "unknown" });
  await world.rungs.demote({ agent: "support", action: "refund", reason: "drill" });
  await world.posted(3);
  const messages = world.slack.requests.map(({ json }) => json);
  const text = messages.map(textOf).join("\n");
  for (const part of [`rungs settle ${id}`, "A run was handed to a person", "Reason: drill"])
    expect(text).toContain(part);
  expect([text.includes("an argument"), messages.flatMap(buttonsOf)]).toEqual([false, []]);
});

describe("a button", () => {
  it("approves as the mapped reviewer, once, and is acknowledged while the ledger is locked", async () => {
    const world = await slackLedger();
    const { id } = await world.call({ amount: 5 }, { key: "k" });
    const message = await world.posted(1);
    await eventually(async () => expect(await world.deliveries()).toEqual([]));

    const rival = new DatabaseSync(world.db);
    rival.exec("BEGIN IMMEDIATE");
    expect(await world.press(message, "approve", "U0RISK")).toBe(200);
    rival.close();
    const replacement = await world.response(1);
    expect(replacement).toMatchObject({ replace_original: true, text: "A call was approved" });
    expect([textOf(replacement).includes("Approved by: risk"), buttonsOf(replacement)]).toEqual([true, []]);

    await world.press(message, "reject", "U0LEAD");
    expect(await world.response(2)).toMatchObject(PRIVATE);
    expect(textOf(await world.response(2))).toBe(`risk has already approved ${id}.`);
    expect(await world.rungs.getDecision(id)).toMatchObject({ review: { by: "risk" }, evidence: { good: true } });
    expect((await world.call({ amount: 5 }, { key: "k" })).verdict).toBe("execute");
  });

  it("does nothing without a fresh signature, a listed user and this ledger's event", async () => {
    const world = await slackLedger();
    const { id } = await world.call();
    const message = await world.posted(1);
    for (const fault of [{ secret: "another" }, { age: 310 }, { age: -310 }])
      expect(await world.press(message, "approve", "U0LEAD", fault)).toBe(401);
    expect(await world.press(message, "approve", "U0LEAD", { value: "another app's" })).toBe(200);

    await world.press(message, "approve", "U0GUEST");
    expect(await world.response(1)).toMatchObject(PRIVATE);
    expect(textOf(await world.response(1))).toContain("does not list you (U0GUEST)");

    const value = JSON.stringify({ ...JSON.parse(message.blocks.at(-1).elements[0].value), hash: "0".repeat(64) });
    await world.press(message, "approve", "U0LEAD", { value });
    expect(textOf(await world.response(2))).toContain("knows nothing of");

    const narrowed = { agents: { support: {}, billing: {} }, notify: [{ ...CHANNEL, agents: ["billing"] }] };
    await world.rungs.applyPolicy({ text: JSON.stringify(narrowed) });
    await world.press(message, "approve", "U0LEAD");
    expect(textOf(await world.response(3))).toBe("approvals may not answer for support.");
    expect((await world.rungs.getDecision(id)).state).toBe("held");
  });

  it("rejects, and sends nothing to a response_url on another origin", async () => {
    const [world, other] = [await slackLedger(), await mock()];
    const { id } = await world.call();
    await world.press(await world.posted(1), "reject", "U0LEAD", { response_url: other.url });
    const { logs } = await world.start();
    await eventually(() => expect(JSON.stringify(logs)).toContain("not Slack's was ignored"));
    expect([(await world.rungs.getDecision(id)).state, other.requests]).toEqual(["rejected", []]);
  });

  it("obeys approvers, and counts min_review from the posting", async () => {
    const world = await slackLedger({ refund: { approvers: 2 }, bar: { ...QUICK_BAR, min_review: "5s" } });
    const { id } = await world.call();
    const message = await world.posted(1);
    world.advance(60_000);
    await world.press(message, "approve", "U0LEAD");
    expect(textOf(await world.response(1))).toContain("asks for more people");
    const waiting = await world.updated(1);
    expect(textOf(waiting)).toContain("Approved so far: lead");

    await world.press(waiting, "approve", "U0LEAD");
    expect(textOf(await world.response(2))).toContain("It waits for 1 more");
    await world.press(waiting, "approve", "U0RISK", { after: 1 });
    expect(textOf(await world.response(3))).toContain("Approved by: lead, risk");
    expect(await world.rungs.getDecision(id)).toMatchObject({ state: "approved", evidence: { good: null } });
  });

  it("signs a promotion, for a named signer alone", async () => {
    const world = await slackLedger({ refund: { start: "shadow", signers: { names: ["risk"] } } });
    await earn(world);
    const message = await world.posted(1);
    await world.press(message, "sign", "U0LEAD");
    expect(textOf(await world.response(1))).toBe("Only risk may sign a promotion of refund.");
    await world.press(message, "sign", "U0RISK");
    expect((await world.response(2)).text).toBe("An action was promoted");
    expect((await world.rungs.listReceipts()).items.at(-1)).toMatchObject({
      to: "advisory",
      basis: "earned",
      by: "risk",
    });
    expect(buttonsOf(await world.updated(1))).toEqual([]);
  });

  it("is not offered for a promotion that only an admin may sign", async () => {
    const world = await slackLedger({ refund: { start: "shadow" } });
    await earn(world);
    const message = await world.posted(1);
    expect([message.text, buttonsOf(message)]).toEqual(["A promotion is ready to sign", []]);
  });
});
