import { DatabaseSync } from "../../store/sqlite-binding.js";

export interface Order {
  id: number;
  customer: string;
  currency: string;
  total: number;
  status: "placed" | "shipped" | "cancelled";
}

export interface Refund {
  order: number;
  amount: number;
  currency: string;
}

const SCHEMA = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT NOT NULL);
  CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer INTEGER NOT NULL REFERENCES customers,
    currency TEXT NOT NULL, total INTEGER NOT NULL, status TEXT NOT NULL);
  CREATE TABLE refunds (
    id INTEGER PRIMARY KEY, "order" INTEGER NOT NULL REFERENCES orders, amount INTEGER NOT NULL, paid_by TEXT NOT NULL);
`;

/** The business that the agent's tools act on. It knows nothing of Rungs. Amounts are whole dollars or euros. */
export class Shop {
  readonly #database = new DatabaseSync(":memory:");
  /** The order whose refund is paid, but never confirmed to the caller. */
  timesOutOn: number | null = null;

  constructor() {
    this.#database.exec(SCHEMA);
  }

  placeOrder({ id, customer, currency, total, status }: Order): void {
    const { lastInsertRowid } = this.#database.prepare("INSERT INTO customers (email) VALUES (?)").run(customer);
    this.#database
      .prepare("INSERT INTO orders VALUES (?, ?, ?, ?, ?)")
      .run(id, lastInsertRowid, currency, total, status);
  }

  getOrder(id: number): Order {
    const order = this.#database
      .prepare(
        `SELECT orders.id, email AS customer, currency, total, status
         FROM orders JOIN customers ON customers.id = orders.customer WHERE orders.id = ?`,
      )
      .get(id);
    if (!order) throw new Error(`There is no order ${id}.`);
    return { ...order };
  }

  issueRefund({ order, amount }: Refund, by: "agent" | "person"): { refund: number } {
    const { lastInsertRowid } = this.#database
      .prepare('INSERT INTO refunds ("order", amount, paid_by) VALUES (?, ?, ?)')
      .run(order, amount, by);
    if (order === this.timesOutOn) throw new DOMException("The payment service did not answer.", "TimeoutError");
    return { refund: Number(lastInsertRowid) };
  }

  cancelOrder(id: number): { cancelled: boolean } {
    const { changes } = this.#database
      .prepare("UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'placed'")
      .run(id);
    return { cancelled: changes === 1 };
  }

  refundsPaid(by: "agent" | "person"): number {
    return Number(this.#database.prepare("SELECT count(*) AS paid FROM refunds WHERE paid_by = ?").get(by).paid);
  }

  close(): void {
    this.#database.close();
  }
}
