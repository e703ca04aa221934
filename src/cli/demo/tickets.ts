import type { Order, Refund } from "./shop.js";

export type TicketKind = "refund" | "one_item" | "euros" | "asked_twice" | "large" | "cancel" | "cancel_shipped";

export interface Ticket {
  run: string;
  kind: TicketKind;
  order: Order;
}

export interface ToolCall {
  tool: "issue_refund" | "cancel_order";
  args: Refund | { order: number };
}

const ONE_ITEM_PRICE = 18;

export function ticketFor(serial: number, kind: TicketKind): Ticket {
  const id = 1000 + serial;
  const order: Order = {
    id,
    customer: `customer-${id}@example.com`,
    currency: kind === "euros" ? "EUR" : "USD",
    total: kind === "large" ? 480 : 30 + ((serial * 37) % 120),
    status: kind === "cancel" ? "placed" : "shipped",
  };
  return { run: `ticket-${id}`, kind, order };
}

function refund({ id, currency }: Order, amount: number): ToolCall {
  return { tool: "issue_refund", args: { order: id, amount, currency } };
}

function cancel({ id }: Order): ToolCall {
  return { tool: "cancel_order", args: { order: id } };
}

/** What a careful person does with the ticket. Null is nothing: a shipped order cannot be cancelled. */
export function rightCall({ kind, order }: Ticket): ToolCall | null {
  if (kind === "cancel_shipped") return null;
  if (kind === "cancel") return cancel(order);
  return refund(order, kind === "one_item" ? ONE_ITEM_PRICE : order.total);
}

/**
 * The scripted model: the writes that it asks for once it has looked the order up. It cancels shipped orders, refunds
 * a whole order for one item, and pays twice if asked twice. Once it has regressed, it keeps back a fifth.
 */
export function modelCalls(kind: TicketKind, order: Order, regressed: boolean): ToolCall[] {
  if (kind === "cancel" || kind === "cancel_shipped") return [cancel(order)];
  const call = refund(order, regressed ? Math.round(order.total * 0.8) : order.total);
  return kind === "asked_twice" ? [call, call] : [call];
}
