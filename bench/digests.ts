import { createHash } from "node:crypto";
import { DatabaseSync } from "../src/store/sqlite-binding.js";

/** Of each table's rows, by its name. */
export function tableDigests(path: string): Map<string, string> {
  const database = new DatabaseSync(path, { readOnly: true });
  try {
    const digests = new Map<string, string>();
    for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
      const hash = createHash("sha256");
      for (const row of database.prepare(`SELECT * FROM ${name}`).iterate()) hash.update(JSON.stringify(row));
      digests.set(name, hash.digest("hex"));
    }
    return digests;
  } finally {
    database.close();
  }
}

export function differingTables(one: Map<string, string>, other: Map<string, string>): string[] {
  return [...one.keys()].filter((name) => one.get(name) !== other.get(name));
}
