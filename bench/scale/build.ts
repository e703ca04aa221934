import { copyFileSync, rmSync } from "node:fs";
import { openLedger } from "../../src/app/ledger.js";
import { DAY_MS } from "../../src/ladder/cycles.js";
import { POLICY_APPLIED } from "../../src/ladder/events.js";
import { chainHash, contentDigest, sha256 } from "../../src/ledger/chain.js";
import { canonical } from "../../src/ledger/json.js";
import { parsePolicy } from "../../src/policy/load.js";
import { DatabaseSync } from "../../src/store/sqlite-binding.js";
import { Traffic } from "../traffic.js";
import { copierOf, MODEL_BASE } from "./copies.js";
import { fleetOf } from "./fleet.js";

type Database = InstanceType<typeof DatabaseSync>;
type Progress = (done: number, total: number) => void;

/** These are the ledger's, or are filled by `copyEvents`. Every other table holds rows of one agent each. */
const NOT_COPIED = new Set(["head", "migrations", "policy", "events", "contents"]);

/** One agent's history, written through the library, with every deadline met. */
export async function buildModel(path: string, events: number, onProgress: Progress): Promise<void> {
  await (await openLedger({ db: path })).close();
  const database = new DatabaseSync(path);
  database.exec(`UPDATE head SET seq = ${MODEL_BASE}`);
  database.close();
  const traffic = await Traffic.start(path, 0, fleetOf(1));
  try {
    await traffic.growTo(events, onProgress);
    await traffic.rest(60 * DAY_MS);
  } finally {
    await traffic.close();
  }
}

/** A ledger in which that many agents have each had the model's history. */
export async function buildFleet(modelPath: string, path: string, agents: number, onProgress: Progress): Promise<void> {
  const model = new DatabaseSync(modelPath, { readOnly: true });
  await recordPolicy(path, fleetOf(agents).policy, model.prepare("SELECT time FROM events LIMIT 1").get().time);
  // A defensive connection keeps its journal whatever it is told.
  const fleet = new DatabaseSync(path, { defensive: false });
  fleet.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN");
  const tables: string[] = model
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .all()
    .flatMap(({ name }) => (NOT_COPIED.has(name) ? [] : [name]));
  const total = ["events", ...tables].reduce(
    (sum, table) => sum + model.prepare(`SELECT count(*) AS count FROM ${table}`).get().count,
    0,
  );
  let done = 0;
  const onRow = (): void => onProgress(++done, total);
  copyEvents(model, fleet, agents, onRow);
  for (const table of tables) copyTable(model, fleet, table, agents, onRow);
  fleet.exec("COMMIT; PRAGMA journal_mode = WAL");
  fleet.close();
  model.close();
}

/** Only the event: the receipts that applying it would add are copied from the model. */
async function recordPolicy(path: string, text: string, time: number): Promise<void> {
  // The driver keeps a closed file open for a while, which would keep it in WAL mode. So the ledger gets a copy.
  const db = `${path}.start`;
  const { services, identity, close } = await openLedger({ db, clock: () => time });
  const policy = parsePolicy(text);
  const facts = { policy_version: 1, digest: sha256(canonical(policy)), policy, by: identity.name };
  await services.store.write((tx) => tx.record(POLICY_APPLIED, facts, { text })).finally(close);
  copyFileSync(db, path);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(db + suffix, { force: true });
}

/** Adds all the copies of a row with one statement. */
function inserter(fleet: Database, table: string, copies: number): (values: unknown[]) => void {
  const columns = fleet.prepare(`SELECT * FROM ${table}`).columns();
  const row = `(${columns.map(() => "?")})`;
  const statement = fleet.prepare(`INSERT OR FAIL INTO ${table} VALUES ${Array(copies).fill(row)}`);
  return (values) => statement.run(...values);
}

function copyEvents(model: Database, fleet: Database, copies: number, onRow: () => void): void {
  const [addEvents, addContents] = [inserter(fleet, "events", copies), inserter(fleet, "contents", copies)];
  let { seq, hash } = fleet.prepare("SELECT seq, hash FROM head").get();
  const rows = model.prepare("SELECT * FROM events LEFT JOIN contents USING (seq) WHERE seq > ? ORDER BY seq");
  for (const { time, type, version, salt, ...row } of rows.iterate(MODEL_BASE + 1)) {
    const [streamOf, factsOf, bodyOf] = [
      copierOf(row.stream, copies),
      copierOf(row.facts, copies),
      copierOf(row.body, copies),
    ];
    const [events, contents]: [unknown[], unknown[]] = [[], []];
    for (let copy = 0; copy < copies; copy++) {
      const [stream, facts, body] = [streamOf(copy), factsOf(copy), bodyOf(copy)];
      const digest = body === null ? null : contentDigest({ salt, body });
      hash = chainHash(hash, { seq: ++seq, time, type, version, stream, facts, digest });
      events.push(seq, time, type, version, stream, facts, digest, hash);
      contents.push(seq, salt, body);
    }
    addEvents(events);
    if (row.body !== null) addContents(contents);
    onRow();
  }
  const { time, tick, secret } = model.prepare("SELECT * FROM head").get();
  fleet
    .prepare("UPDATE head SET seq = ?, time = ?, hash = ?, tick = ?, secret = ?")
    .run(seq, time, hash, tick * copies, secret);
}

function copyTable(model: Database, fleet: Database, table: string, copies: number, onRow: () => void): void {
  const add = inserter(fleet, table, copies);
  for (const row of model.prepare(`SELECT * FROM ${table}`).iterate()) {
    const copiers = Object.values(row).map((value) => copierOf(value, copies));
    const values: unknown[] = [];
    for (let copy = 0; copy < copies; copy++) for (const copier of copiers) values.push(copier(copy));
    add(values);
    onRow();
  }
}
