import type { Decision } from "../../api/decisions.js";
import type { Plan } from "../../api/plans.js";
import type { Agent, GuardCallOptions } from "../../api/rungs.js";
import type { Shop } from "./shop.js";
import { modelCalls, modelPlan, type Ticket, type TicketKind, type ToolCall, ticketFor } from "./tickets.js";

/** One write that the model asked for. Asking again with the same key resumes it. */
export interface Attempt {
  ticket: Ticket;
  call: ToolCall;
  key: string;
  decision: Decision;
}

export type Patience = Pick<GuardCallOptions, "wait" | "signal">;

/** The agent's loop around the scripted model. It has only an agent's handle, and reaches the shop through `guard`. */
export class SupportAgent {
  readonly #agent: Agent;
  readonly #shop: Shop;
  regressed = false;
  tickets = 0;

  constructor(agent: Agent, shop: Shop) {
    this.#agent = agent;
    this.#shop = shop;
  }

  /** A customer orders, and then writes in. */
  receive(kind: TicketKind): Ticket {
    const ticket = ticketFor(++this.tickets, kind);
    this.#shop.placeOrder(ticket.order);
    return ticket;
  }

  async work(ticket: Ticket): Promise<Attempt[]> {
    const getOrder = this.#agent.guard("get_order", ({ order }: { order: number }) => this.#shop.getOrder(order));
    const found = await getOrder({ order: ticket.order.id }, { run: ticket.run, key: "lookup" });
    if (found.status !== "executed") return [];
    const attempts: Attempt[] = [];
    for (const call of modelCalls(ticket.kind, found.value, this.regressed)) {
      attempts.push(await this.ask({ ticket, call, key: `write-${attempts.length + 1}` }));
    }
    return attempts;
  }

  async ask({ ticket, call, key }: Omit<Attempt, "decision">, patience: Patience = {}): Promise<Attempt> {
    const { run, order, message } = ticket;
    const context = { customer_message: message, order_status: order.status, order_total: order.total };
    const tool = this.#agent.guard(call.tool, (args: ToolCall["args"]) => this.#shop.perform(call.tool, args, "agent"));
    return { ticket, call, key, decision: (await tool(call.args, { run, key, context, ...patience })).decision };
  }

  /** Proposing again reaches the same plan. */
  propose(ticket: Ticket, patience: Patience = {}): Promise<Plan> {
    return this.#agent.proposePlan(modelPlan(ticket), patience);
  }

  async finish({ run, order }: Ticket): Promise<void> {
    await this.#agent.endRun(run, { cost: (6 + (order.id % 9)) / 100 });
  }
}
