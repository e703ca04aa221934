import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DAY, HOUR, scratchFolder, world } from "../support/world.js";
import { APPROVE, filesHolding, idOf, REJECT, refused, ruled } from "./helpers.js";

const CARD = "4111-secret-1111";
const MASK = "[redacted]";

async function onDisk(refund = {}) {
  const folder = scratchFolder();
  const policy = { refund: { start: "advisory", redact: ["card"], ...refund } };
  const w = await world(policy, { db: join(folder, "rungs.db") });
  return { ...w, traces: (text = CARD) => filesHolding(folder, text) };
}

describe("redaction", () => {
  it("masks a name at any depth and a path from the top, for all but the tool", async () => {
    const w = await world({ refund: { start: "advisory", redact: ["card", "people.ssn"] } });
    const args = { deep: [{ card: { n: 1 } }], people: [{ ssn: 2, age: 3 }], ssn: 4 };
    const id = await idOf(w.refund(args, { context: { card: CARD } }));
    const masked = {
      args: { deep: [{ card: MASK }], people: [{ ssn: MASK, age: 3 }], ssn: 4 },
      context: { card: MASK },
    };
    expect(await w.rungs.review(id, APPROVE)).toMatchObject(masked);
    await w.refund(args, { context: { card: CARD } });
    expect(w.ran).toEqual([args]);
    expect(await w.agent.getDecision(id)).toMatchObject(masked);
  });

  const approve = (w, id, more) => w.rungs.review(id, { ...APPROVE, ...more });
  const claim = (w) => w.refund({ card: CARD, amount: 5 });
  it.each([
    ["release", (w, id) => approve(w, id).then(() => claim(w))],
    ["release of an edit", (w, id) => approve(w, id, { args: { card: MASK, amount: 1 } }).then(() => claim(w))],
    ["rejection", (w, id) => w.rungs.review(id, REJECT)],
    ["expiry", (w) => w.advance(DAY)],
    ["a lapse", (w, id) => approve(w, id).then(() => w.advance(HOUR))],
    ["a denial at release", (w) => w.rungs.stop().then(() => claim(w))],
  ])("leaves the secret in no file after %s", async (_, finish) => {
    const w = await onDisk();
    const id = await idOf(claim(w));
    expect(w.traces()).not.toEqual([]);
    await finish(w, id);
    await w.rungs.getDecision(id);
    expect(w.traces()).toEqual([]);
  });

  it.each(["shadow", "autonomous"])("never writes it at %s, from any call or output", async (start) => {
    const w = await onDisk({ start });
    const { decision } = await w.agent.guard("issue_refund", (args) => ({ paid: args }))({ card: CARD });
    await w.agent.decide({ tool: "misspelt", args: { card: CARD } });
    const compared = await w.rungs.compare(decision.id, { actual: { args: { card: `${CARD}-2` } } });
    expect(compared.evidence.good).toBe(false);
    expect(w.traces()).toEqual([]);
  });

  it.each([
    { scope: "int(args.card) > 0" },
    { when: "double(args.card) > 0" },
    { approve_if: "context.known[args.card]" },
    { scope: "int(args.card.upperAscii()) > 0" },
    { limits: [{ sum: "int(args.card)", max: 1, per: "1h" }] },
    { failed_if: "int(output.card) > 0" },
  ])("keeps it out of the error of %j", async (refund) => {
    const w = await onDisk({ start: "autonomous", ...refund });
    const { decision } = await w.agent.guard("issue_refund", (args) => args)(
      { card: CARD },
      { context: { known: {} } },
    );
    expect(decision.verdict === "deny" || decision.result.failed_if_error !== null).toBe(true);
    expect([...w.traces(), ...w.traces(CARD.toUpperCase())]).toEqual([]);
  });

  it("lets conditions read the real value, at release too", async () => {
    const w = await onDisk({ scope: 'args.card.startsWith("4") && context.card == 7' });
    const ask = (card) => w.refund({ card }, { context: { card: 7 } });
    expect(await ruled(ask("5"))).toBe("denied: scope");
    await w.rungs.review(await idOf(ask(CARD)), APPROVE);
    expect(await ruled(ask("4-other"))).toBe("held: rung");
    expect(await ruled(ask(CARD))).toBe("executed: approval");
  });

  it("keeps a value that an edit leaves masked, and hides one that the reviewer types", async () => {
    const w = await onDisk();
    const args = { to: [{ card: CARD }, { card: "other" }] };
    const id = await idOf(w.refund(args));
    await refused(approve(w, id, { args: { to: [{ card: MASK }] } }), "invalid_input", /not clear which/);
    const edited = await approve(w, id, { args: { to: [{ card: MASK }, { card: "typed-secret" }] } });
    expect(edited.args).toEqual({ to: [{ card: MASK }, { card: MASK }] });
    await w.refund(args);
    expect(w.ran).toEqual([{ to: [{ card: CARD }, { card: "typed-secret" }] }]);
    expect(w.traces("typed-secret")).toEqual([]);
  });
});
