import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { MODULES } from "../../src/app/modules.js";
import { writeKeyPair } from "../../src/features/audit/files.js";
import { transfer } from "../../src/features/audit/transfer.js";
import { verifyExport } from "../../src/features/audit/verify-export.js";
import { writeExport } from "../../src/features/audit/write-export.js";
import { chainHash, GENESIS_HASH } from "../../src/ledger/chain.js";
import { withFile } from "../ledger/helpers.js";
import { postgresDb, sql } from "../support/postgres.js";
import { scratchFolder } from "../support/world.js";

export const AUTONOMOUS = { refund: { start: "autonomous", audit: 0 } };

export const emptyDb = (store) => (store === "postgres" ? postgresDb() : join(scratchFolder(), "rungs.db"));

/** Both databases and both doors, in two runs of a test. */
export const SETUPS = [
  { store: "sqlite", door: "open" },
  { store: "postgres", door: "connect" },
];

/** Runs SQL behind the ledger's back. */
export const behind = async (db, text) =>
  db.startsWith("postgres") ? sql(db, text) : withFile(db, (query) => query(text));

/** A new key, with which every ledger that this test opens from now on signs. */
export async function signingKey() {
  const file = join(scratchFolder(), "signing.pem");
  await writeKeyPair(file);
  vi.stubEnv("RUNGS_SIGNING_KEY", file);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { file, public_key: readFileSync(`${file}.pub`, "utf8") };
}

export async function exportedLines(rungs, options = {}) {
  let text = "";
  const write = async (more) => {
    text += more;
  };
  await writeExport(rungs, write, { content: true, sign: true, ...options });
  return text.trimEnd().split("\n");
}

export function verifyLines(lines, options = {}) {
  const file = join(scratchFolder(), "export.jsonl");
  writeFileSync(file, Array.isArray(lines) ? `${lines.join("\n")}\n` : lines);
  return verifyExport(file, options);
}

/** Gives events the hashes that make them a sound chain. */
export function rehashed(events) {
  let previous = GENESIS_HASH;
  return events.map((event) => {
    previous = chainHash(previous, event);
    return { ...event, hash: previous };
  });
}

export const move = (purpose, from, to, options = {}) =>
  transfer({ purpose, from, to, by: "lead", modules: MODULES, ...options });
