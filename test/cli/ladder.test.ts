import { expect, test } from "vitest";
import { shop } from "./shop.js";

test("a promotion is exit 1 until it is earned; its receipt then prints and recomputes", async () => {
  const cli = await shop();
  await cli.goodNotes(18);
  expect(await cli.run(["promote", "support", "note.add", "--json"])).toMatchObject({ code: 1, stdout: "" });
  await cli.goodNotes(1);
  const receipt = await cli.json("promote", "support", "note.add", "--version", "default", "--by", "lead");
  expect(receipt).toMatchObject({ from: "shadow", to: "advisory", basis: "earned", by: "lead" });

  const shown = await cli.text("receipt", receipt.id);
  expect(shown).toContain("shadow → advisory (earned)");
  expect(shown).toContain("19 good, 0 bad");
  expect(shown).toContain("it holds");
  expect(await cli.json("receipt", receipt.id)).toMatchObject({ id: receipt.id, recomputation: { ok: true } });
  expect(await cli.text("receipt", "--agent", "support", "--action", "note.add")).toContain(receipt.id);
});

test("grants and demotes", async () => {
  const cli = await shop();
  await cli.call("add_note", {});
  await cli.refusal("promote", "support", "note.add", "--grant");
  const grant = ["promote", "support", "note.add", "--grant", "--to", "autonomous", "--reason", "pilot"];
  expect(await cli.text(...grant)).toContain("shadow → autonomous (granted)");
  expect(await cli.text("demote", "support", "note.add")).toContain("autonomous → assisted");
  const { items } = await cli.json("demote", "--depends-on", "model:small", "--to", "shadow", "--reason", "outage");
  expect(items).toContainEqual(expect.objectContaining({ action: "note.add", to: "shadow", reason: "outage" }));
  expect(await cli.refusal("demote", "support")).toContain("--depends-on");
});

test("a stop binds a running agent until it is lifted", async () => {
  const cli = await shop();
  const verdict = async () => (await cli.call("get_order", {})).verdict;
  expect(await cli.text("stop", "support", "--action", "order.lookup", "--reason", "drill")).toContain(
    "rungs resume support --action order.lookup",
  );
  expect(await verdict()).toBe("deny");
  expect((await cli.json("stop")).items).toHaveLength(2);
  expect(await cli.text("resume")).toMatch(/Still in force:\nSTOPPED order.lookup of support/);
  expect(await cli.json("resume", "support", "--action", "order.lookup")).toEqual({ items: [], next: null });
  expect(await verdict()).toBe("execute");
});

test("adds, retires and lists versions", async () => {
  const cli = await shop();
  await cli.call("get_order", {});
  expect(await cli.json("version", "add", "support", "v2")).toMatchObject({ version: "v2", registered: true });
  await cli.text("version", "retire", "support", "default", "--reason", "replaced");
  const listed = await cli.text("version", "list", "support");
  expect(listed).toMatch(/support +default +retired +\d{4}-/);
  expect(listed).toMatch(/support +v2 +registered +never/);
});
