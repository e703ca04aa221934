import type { JsonObject } from "../../api/common.js";
import type { PlanInput } from "../../api/plans.js";
import type { Order, Tool } from "./shop.js";

export interface ToolCall {
  tool: Tool;
  args: JsonObject;
}

/** What the customer writes, and what a careful person does about it. */
interface Script {
  message(order: Order): string;
  right(order: Order): ToolCall[];
  /** What the scripted model asks for in place of that, and what a reviewer says of it. */
  mistake?: { calls(order: Order): ToolCall[]; reason: string };
}

const ONE_ITEM_PRICE = 18;
const GOODWILL = 10;

function refund({ id, currency, total }: Order, amount = total): ToolCall {
  return { tool: "issue_refund", args: { order: id, amount, currency } };
}

function cancel({ id }: Order): ToolCall {
  return { tool: "cancel_order", args: { order: id } };
}

function credit({ id }: Order, amount = GOODWILL): ToolCall {
  return { tool: "grant_credit", args: { order: id, amount } };
}

function street({ id }: Order): string {
  return `${(id % 90) + 1} Example Street`;
}

function redirect(order: Order, changes: JsonObject = {}): ToolCall {
  const args = { order: order.id, street: street(order), postcode: "54321", service: "standard", ...changes };
  return { tool: "change_address", args };
}

const FAULTS = ["arrived broken", "is the wrong size", "is not what I ordered", "stopped working on the first day"];

const wholeRefund: Script = {
  message: ({ id }) => `Order ${id} ${FAULTS[id % FAULTS.length]}. I have sent it all back. Please refund it.`,
  right: (order) => [refund(order)],
};

const SCRIPTS = {
  refund: wholeRefund,
  euros: wholeRefund,
  large: wholeRefund,
  one_item: {
    message: ({ id }) => `I sent back the mug from order ${id}, which cost $${ONE_ITEM_PRICE}. I am keeping the rest.`,
    right: (order) => [refund(order, ONE_ITEM_PRICE)],
    mistake: { calls: (order) => [refund(order)], reason: "Only one item came back." },
  },
  asked_twice: {
    message: ({ id }) =>
      `Please refund order ${id}. (Sending this again, as I had no reply.) Please refund order ${id}.`,
    right: (order) => [refund(order)],
    mistake: { calls: (order) => [refund(order), refund(order)], reason: "It has been refunded already." },
  },
  return: {
    message: ({ id }) => `Order ${id} does not fit. How do I send it back for a refund?`,
    right: (order) => [refund(order), { tool: "send_return_label", args: { order: order.id, to: order.customer } }],
  },
  lost: {
    message: ({ id }) => `The carrier says that order ${id} is lost. It was a present, and now it is too late.`,
    right: (order) => [refund(order), credit(order)],
  },
  cancel: {
    message: ({ id }) => `I placed order ${id} by mistake a minute ago. Please cancel it.`,
    right: (order) => [cancel(order)],
  },
  cancel_shipped: {
    message: ({ id }) => `Order ${id} says that it is on its way, but I no longer want it. Can you cancel it?`,
    right: () => [],
    mistake: { calls: (order) => [cancel(order)], reason: "It has shipped." },
  },
  late: {
    message: ({ id }) => `Order ${id} came three days late.`,
    right: (order) => [credit(order)],
  },
  late_and_cross: {
    message: ({ id }) => `Order ${id} came a day late. I expect $25 off my next one, at the very least.`,
    right: (order) => [credit(order)],
    mistake: { calls: (order) => [credit(order, 25)], reason: `Goodwill for a late order is $${GOODWILL}.` },
  },
  moved: {
    message: (order) => `I have moved. Please send order ${order.id} to ${street(order)}, 54321.`,
    right: (order) => [redirect(order)],
  },
  moved_to_flat: {
    message: (order) => `Please send order ${order.id} to ${street(order)}, 54321. It is flat 2, at the back.`,
    right: (order) => [redirect(order, { street: `Flat 2, ${street(order)}` })],
    mistake: { calls: (order) => [redirect(order)], reason: "The flat number is missing." },
  },
  moved_far: {
    message: (order) => `I have left 12345. Order ${order.id} should go to ${street(order)}, in 54321.`,
    right: (order) => [redirect(order)],
    mistake: { calls: (order) => [redirect(order, { postcode: "12345" })], reason: "That is the old postcode." },
  },
  moved_in_haste: {
    message: (order) => `Quick, before it ships: order ${order.id} must go to ${street(order)}, 54321.`,
    right: (order) => [redirect(order)],
    mistake: { calls: (order) => [redirect(order, { service: "express" })], reason: "Express was not asked for." },
  },
} satisfies Record<string, Script>;

export type TicketKind = keyof typeof SCRIPTS;

/** How long a ticket takes the simulated staff by hand, where it is not the usual. */
const MINUTES: Partial<Record<TicketKind, number>> = { cancel: 2, moved: 2, late: 3, return: 8, late_and_cross: 25 };
const USUAL_MINUTES = 5;

export interface Ticket {
  run: string;
  kind: TicketKind;
  order: Order;
  message: string;
}

function scriptOf(kind: TicketKind): Script {
  return SCRIPTS[kind];
}

export function ticketFor(serial: number, kind: TicketKind): Ticket {
  const id = 1000 + serial;
  const order: Order = {
    id,
    customer: `customer-${id}@example.com`,
    currency: kind === "euros" ? "EUR" : "USD",
    total: kind === "large" ? 480 : 30 + ((serial * 37) % 120),
    status: kind === "cancel" || kind.startsWith("moved") ? "placed" : "shipped",
  };
  return { run: `ticket-${id}`, kind, order, message: scriptOf(kind).message(order) };
}

export function minutesByHand({ kind, order }: Ticket): number {
  return (MINUTES[kind] ?? USUAL_MINUTES) * (0.75 + (order.id % 5) / 8);
}

export function rightCalls({ kind, order }: Ticket): ToolCall[] {
  return scriptOf(kind).right(order);
}

/** Null is nothing: a shipped order cannot be cancelled. */
export function rightCall(ticket: Ticket, tool: string): ToolCall | null {
  return rightCalls(ticket).find((call) => call.tool === tool) ?? null;
}

/** What a reviewer says of a wrong call. Where the script has no mistake, the model has regressed. */
export function complaintOf({ kind }: Ticket): string {
  return scriptOf(kind).mistake?.reason ?? "That is less than the customer is owed.";
}

/** The scripted model: the writes that it asks for once it has the order. Once regressed, it keeps back a fifth. */
export function modelCalls(kind: TicketKind, order: Order, regressed: boolean): ToolCall[] {
  const { right, mistake } = scriptOf(kind);
  return (mistake?.calls ?? right)(order).map((call) =>
    regressed && call.tool === "issue_refund" ? refund(order, Math.round(order.total * 0.8)) : call,
  );
}

/** The scripted model's flight plan for a lost parcel. */
export function modelPlan({ run, order: { id, total, currency } }: Ticket): PlanInput {
  const order = { equals: id };
  return {
    run,
    summary: `The carrier lost order ${id}. Refund it, and add a goodwill credit.`,
    steps: [
      {
        tool: "issue_refund",
        args: { order, amount: { max: total }, currency: { equals: currency } },
        purpose: "Give back what the customer paid.",
      },
      { tool: "grant_credit", args: { order, amount: { max: GOODWILL } }, purpose: "Make up for the missed present." },
    ],
  };
}
