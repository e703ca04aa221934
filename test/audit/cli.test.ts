import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { world } from "../support/world.js";
import { AUTONOMOUS, signingKey } from "./helpers.js";

test("an auditor exports through a server, and verifies with no database", async () => {
  const cli = workspace();
  const { file } = await signingKey();
  const w = await world(AUTONOMOUS, { door: "connect" });
  await w.calls(3);
  const { token } = await w.rungs.createToken({ name: "auditor", role: "auditor" });
  const remote = (...args) =>
    cli.run([...args, "--url", w.rungs.url], { env: { RUNGS_TOKEN: token, RUNGS_SIGNING_KEY: "" } });
  const [signed, piped] = await Promise.all([remote("sign-checkpoint"), remote("export")]);
  cli.write("kept.json", signed.stdout);
  cli.write("whole.jsonl", piped.stdout);
  cli.write("cut.jsonl", piped.stdout.split("\n").slice(0, 5).join("\n"));
  const proofs = ["--public-key", `${file}.pub`, "--signed-checkpoint", "kept.json"];

  expect(await cli.json("verify", "whole.jsonl", ...proofs)).toMatchObject({ ok: true, authenticated: true });
  expect(await cli.text("verify", "whole.jsonl")).toContain("Only self-consistency was checked");
  expect(await cli.run(["verify", "cut.jsonl", ...proofs])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("event 5:"),
  });
  expect(await remote("verify", ...proofs)).toMatchObject({ code: 0, stdout: expect.stringContaining("Signed") });
  expect(await cli.refusal("verify", "kept.json")).toContain("not an export");
  expect(await cli.refusal("verify", "whole.jsonl", "--public-key", file)).toContain("is a private key");
  expect(await remote("backup", "b.db")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the ledger itself"),
  });
});

test("keys, exports and backups are private and never overwritten; erase and restore say what is left", async () => {
  const cli = workspace();
  const w = await world({ refund: { start: "advisory" } }, { db: join(cli.dir, ".rungs/rungs.db") });
  // The command goes by the real clock, on which the hold must not have expired.
  w.advance(Math.max(0, Date.now() - w.clock()));
  const [held] = await w.calls(1, { subject: "s" });
  for (const [command, file, said] of [
    ["keygen", "key.pem", "key.pem.pub"],
    ["export", "export.jsonl", "not signed"],
    ["backup", "backup.db", "Backed up and verified"],
  ]) {
    expect(await cli.text(command, file)).toContain(said);
    const bytes = readFileSync(join(cli.dir, file));
    expect(statSync(join(cli.dir, file)).mode & 0o777).toBe(0o600);
    expect(await cli.refusal(command, file)).toContain("never overwritten");
    expect(readFileSync(join(cli.dir, file)).equals(bytes)).toBe(true);
  }
  expect(await cli.run(["erase", "--subject", "s"])).toMatchObject({ code: 1, stdout: expect.stringContaining(held) });
  expect(await cli.text("restore", "backup.db", "--db", "new.db")).toMatch(
    new RegExp(`stopped.*${held}.*Tokens.*rungs resume`, "s"),
  );
});
