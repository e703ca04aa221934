import type { JsonObject } from "../../api/common.js";
import { DatabaseSync } from "../../store/sqlite-binding.js";

export interface Order {
  id: number;
  customer: string;
  currency: string;
  total: number;
  status: "placed" | "shipped" | "cancelled";
}

const SCHEMA = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, currency TEXT, total INTEGER, status TEXT) STRICT;
  CREATE TABLE refunds ("order" INTEGER NOT NULL REFERENCES orders, amount REAL NOT NULL, paid_by TEXT) STRICT;
  CREATE TABLE credits ("order" INTEGER NOT NULL REFERENCES orders, amount REAL NOT NULL) STRICT;
  CREATE TABLE labels ("order" INTEGER NOT NULL REFERENCES orders, sent_to TEXT NOT NULL) STRICT;
  CREATE TABLE addresses (
    "order" INTEGER NOT NULL REFERENCES orders, street TEXT NOT NULL, postcode TEXT NOT NULL, service TEXT) STRICT;
  CREATE TABLE reminders (invoice INTEGER NOT NULL, days_overdue INTEGER NOT NULL) STRICT;
  CREATE TABLE write_offs (invoice INTEGER NOT NULL, amount REAL NOT NULL) STRICT;
`;

/** Each of these tools adds a row of the named arguments to a table. */
const RECORDS = {
  issue_refund: { table: "refunds", fields: ["order", "amount", "by"] },
  grant_credit: { table: "credits", fields: ["order", "amount"] },
  send_return_label: { table: "labels", fields: ["order", "to"] },
  change_address: { table: "addresses", fields: ["order", "street", "postcode", "service"] },
  send_reminder: { table: "reminders", fields: ["invoice", "days_overdue"] },
  write_off: { table: "write_offs", fields: ["invoice", "amount"] },
};

export type Tool = keyof typeof RECORDS | "cancel_order";

/** The business that the agents' tools act on. It knows nothing of Rungs. */
export class Shop {
  readonly #database = new DatabaseSync(":memory:");
  /** The order whose refund is paid, but never confirmed to the caller. */
  timesOutOn: number | null = null;

  constructor() {
    this.#database.exec(SCHEMA);
  }

  placeOrder({ id, customer, currency, total, status }: Order): void {
    this.#database.prepare("INSERT INTO orders VALUES (?, ?, ?, ?, ?)").run(id, customer, currency, total, status);
  }

  getOrder(id: number): Order {
    const order = this.#database.prepare("SELECT * FROM orders WHERE id = ?").get(id);
    if (!order) throw new Error(`There is no order ${id}.`);
    return { ...order };
  }

  /** Throws on arguments that the shop cannot take, as a reviewer's edit may have. */
  perform(tool: Tool, args: JsonObject, by: "agent" | "person"): object {
    if (tool === "cancel_order") return this.#cancelOrder(Number(args.order));
    const { table, fields } = RECORDS[tool];
    const given: JsonObject = { ...args, by };
    const { lastInsertRowid } = this.#database
      .prepare(`INSERT INTO ${table} VALUES (${fields.map(() => "?").join()})`)
      .run(...fields.map((field) => given[field] ?? null));
    if (tool === "issue_refund" && args.order === this.timesOutOn)
      throw new DOMException("The payment service did not answer.", "TimeoutError");
    return { id: Number(lastInsertRowid) };
  }

  refundsPaid(by: "agent" | "person"): number {
    return Number(this.#database.prepare("SELECT count(*) AS paid FROM refunds WHERE paid_by = ?").get(by).paid);
  }

  close(): void {
    this.#database.close();
  }

  #cancelOrder(id: number): { cancelled: boolean } {
    const { changes } = this.#database
      .prepare("UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'placed'")
      .run(id);
    return { cancelled: changes === 1 };
  }
}
