import { openLedger } from "../../src/app/ledger.js";
import { DAY_MS } from "../../src/ladder/cycles.js";
import { POLICY_APPLIED } from "../../src/ladder/events.js";
import { chainHash, contentDigest, type SealedEvent, sha256 } from "../../src/ledger/chain.js";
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

/** A ledger in which that many agents have each had the model's history. Through the library it would take an hour. */
export async function buildFleet(modelPath: string, path: string, agents: number, onProgress: Progress): Promise<void> {
  const model = new DatabaseSync(modelPath, { readOnly: true });
  await recordPolicy(path, fleetOf(agents).policy, model.prepare("SELECT time FROM events LIMIT 1").get().time);
  const fleet = new DatabaseSync(path);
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
async function recordPolicy(db: string, text: string, time: number): Promise<void> {
  const { services, identity, close } = await openLedger({ db, clock: () => time });
  const policy = parsePolicy(text);
  const facts = { policy_version: 1, digest: sha256(canonical(policy)), policy, by: identity.name };
  await services.store.write((tx) => tx.record(POLICY_APPLIED, facts, { text })).finally(close);
}

function copyEvents(model: Database, fleet: Database, copies: number, onRow: () => void): void {
  const addEvent = fleet.prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  const addContent = fleet.prepare("INSERT INTO contents VALUES (?, ?, ?)");
  let { seq, hash } = fleet.prepare("SELECT seq, hash FROM head").get();
  const rows = model.prepare("SELECT * FROM events LEFT JOIN contents USING (seq) WHERE seq > ? ORDER BY seq");
  for (const { time, type, version, salt, ...row } of rows.iterate(MODEL_BASE + 1)) {
    const [streamOf, factsOf, bodyOf] = [
      copierOf(row.stream, copies),
      copierOf(row.facts, copies),
      copierOf(row.body, copies),
    ];
    for (let copy = 0; copy < copies; copy++) {
      const [stream, facts, body] = [streamOf(copy), factsOf(copy), bodyOf(copy)];
      const digest = body === null ? null : contentDigest({ salt, body });
      const event: Omit<SealedEvent, "hash"> = { seq: ++seq, time, type, version, stream, facts, digest };
      hash = chainHash(hash, event);
      addEvent.run(seq, time, type, version, stream, facts, digest, hash);
      if (body !== null) addContent.run(seq, salt, body);
    }
    onRow();
  }
  const { time, tick, secret } = model.prepare("SELECT * FROM head").get();
  fleet
    .prepare("UPDATE head SET seq = ?, time = ?, hash = ?, tick = ?, secret = ?")
    .run(seq, time, hash, tick * copies, secret);
}

function copyTable(model: Database, fleet: Database, table: string, copies: number, onRow: () => void): void {
  const rows = model.prepare(`SELECT * FROM ${table}`);
  const add = fleet.prepare(`INSERT INTO ${table} VALUES (${rows.columns().map(() => "?")})`);
  for (const row of rows.iterate()) {
    const copiers = Object.values(row).map((value) => copierOf(value, copies));
    for (let copy = 0; copy < copies; copy++) add.run(...copiers.map((copier) => copier(copy)));
    onRow();
  }
}
