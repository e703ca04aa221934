import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import type { CheckpointedTool } from "rungs";

export type Shop = DatabaseSyncInstance;
export type Range = { from: number; to: number };
export type OldPrice = { id: number; price: string };
export type NewPrice = { id: number; cents: number };

/** A database whose prices were typed in as text. */
export function createShop(file: string, prices: string[]): Shop {
  const shop = new DatabaseSync(file);
  shop.exec("CREATE TABLE legacy_prices (id INTEGER PRIMARY KEY, price TEXT NOT NULL)");
  shop.prepare("INSERT INTO legacy_prices SELECT key + 1, value FROM json_each(?)").run(JSON.stringify(prices));
  return shop;
}

export function describeShop(shop: Shop): string {
  const tables = shop.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").all();
  return tables.map(({ name }) => `${name} (${countRows(shop, name)} rows)`).join(", ");
}

export function countRows(shop: Shop, table: string): number {
  return shop.prepare(`SELECT count(*) AS rows FROM "${table}"`).get().rows;
}

/** The new table has no unique key, so a write that was repeated would show. */
export function toolsOf(shop: Shop): Record<string, CheckpointedTool> {
  return {
    read_prices: {
      run: ({ from, to }: Range) => shop.prepare("SELECT * FROM legacy_prices WHERE id BETWEEN ? AND ?").all(from, to),
    },
    create_table: {
      run: () => shop.exec("CREATE TABLE prices (id INTEGER NOT NULL, cents INTEGER NOT NULL)"),
      undo: () => ({ tool: "drop_table", args: {} }),
    },
    drop_table: { run: () => shop.exec("DROP TABLE prices") },
    insert_prices: {
      run: ({ rows }: { rows: NewPrice[] }) =>
        shop
          .prepare("INSERT INTO prices SELECT value ->> 'id', value ->> 'cents' FROM json_each(?)")
          .run(JSON.stringify(rows)).changes,
      undo: ({ rows }: { rows: NewPrice[] }) => ({ tool: "delete_prices", args: { ids: rows.map(({ id }) => id) } }),
    },
    delete_prices: {
      run: ({ ids }: { ids: number[] }) =>
        shop.prepare("DELETE FROM prices WHERE id IN (SELECT value FROM json_each(?))").run(JSON.stringify(ids))
          .changes,
    },
    drop_legacy: { run: () => shop.exec("DROP TABLE legacy_prices") },
  };
}
