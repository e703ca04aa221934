import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { findOrInstallChromium, HOW_TO_GET_CHROMIUM } from "../../scripts/chromium.js";
import {
  findOrInstallPostgres,
  findPostgres,
  HOW_TO_GET_POSTGRES,
  startCluster,
} from "../../scripts/postgres-cluster.js";

export default async function setup(project) {
  // Every project inherits this file from the root.
  if (!project.isRootProject()) return;
  provideChromium();
  // No test leaves loopback, and Node reads these certificates at every start, which triples the time it takes.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const scratch = mkdtempSync(join(tmpdir(), "rungs-test-"));
  process.env.RUNGS_TEST_SCRATCH = scratch;
  const removePostgres = await providePostgres();
  return async () => {
    await removePostgres?.();
    rmSync(scratch, { recursive: true, force: true });
  };
}

function provideChromium() {
  if (findOrInstallChromium()) return;
  if (process.env.CI) throw new Error(HOW_TO_GET_CHROMIUM);
  console.warn(`Skipping the tests that need it. ${HOW_TO_GET_CHROMIUM}`);
}

/** One database for the whole run, in which each test has a schema to itself. */
async function providePostgres() {
  const given = process.env.RUNGS_TEST_POSTGRES;
  const programs = given ? findPostgres() : findOrInstallPostgres();
  if (!programs && process.env.CI) throw new Error(HOW_TO_GET_POSTGRES);
  process.env.RUNGS_TEST_SCHEMAS = `rungs_test_${randomBytes(4).toString("hex")}`;
  if (given) return () => dropSchemas(given);
  if (!programs) return console.warn(`Skipping the tests that need it. ${HOW_TO_GET_POSTGRES}`);
  // Tests that crash the database start their own.
  const cluster = await startCluster(programs, { fsync: "off", autovacuum: "off", jit: "off", max_connections: "300" });
  process.env.RUNGS_TEST_POSTGRES = cluster.url;
  return cluster.remove;
}

async function dropSchemas(db) {
  const client = new pg.Client(db);
  await client.connect();
  const own = "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, $1)";
  const { rows } = await client.query(own, [process.env.RUNGS_TEST_SCHEMAS]);
  for (const { nspname } of rows) await client.query(`DROP SCHEMA ${nspname} CASCADE`);
  await client.end();
}
