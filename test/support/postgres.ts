import { randomBytes } from "node:crypto";
import pg from "pg";
import { onTestFinished, TestRunner } from "vitest";
import { findPostgres, HOW_TO_GET_POSTGRES, startCluster } from "../../scripts/postgres-cluster.js";

function skip() {
  TestRunner.getCurrentTest().context.skip(HOW_TO_GET_POSTGRES);
}

/** Runs SQL behind the back of the ledger at `db`. */
export async function sql(db, text, values?) {
  const url = new URL(db);
  const client = new pg.Client({
    connectionString: db,
    options: `-c search_path=${url.searchParams.get("schema") ?? "rungs"}`,
  });
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a ledger that does not exist yet. */
export function newPostgresDb() {
  if (!process.env.RUNGS_TEST_POSTGRES) skip();
  const url = new URL(process.env.RUNGS_TEST_POSTGRES);
  url.searchParams.set("schema", `${process.env.RUNGS_TEST_SCHEMAS}_${randomBytes(6).toString("hex")}`);
  return url.href;
}

const emptied = [];
let cleaner: pg.Pool | undefined;
const EMPTY_IT = `DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('head', 'migrations')
  LOOP EXECUTE 'DELETE FROM ' || name; END LOOP;
  UPDATE head SET seq = 0, time = 0, tick = 0, hash = repeat('0', 64);
END $$`;

/** Over a connection that stays, since a new one must first read the catalog of every table. */
function empty(db) {
  cleaner ??= new pg.Pool({ connectionString: process.env.RUNGS_TEST_POSTGRES, max: 1, allowExitOnIdle: true }).on(
    "error",
    () => undefined,
  );
  return cleaner.query(`SET LOCAL search_path = ${new URL(db).searchParams.get("schema")}; ${EMPTY_IT}`);
}

/** An empty ledger. Emptying one that an earlier test used is many times quicker than making its tables. */
export function postgresDb() {
  const db = emptied.pop() ?? newPostgresDb();
  onTestFinished(() =>
    empty(db).then(
      () => void emptied.push(db),
      () => undefined,
    ),
  );
  return db;
}

/** A database that this test may stop and start. */
export async function ownCluster(settings = {}) {
  const programs = findPostgres();
  if (!programs) skip();
  const cluster = await startCluster(programs, settings);
  onTestFinished(cluster.remove);
  return cluster;
}
