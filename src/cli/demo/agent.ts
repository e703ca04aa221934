import type { Decision } from "../../api/decisions.js";
import type { Agent, GuardCallOptions } from "../../api/rungs.js";
import type { Refund, Shop } from "./shop.js";
import { modelCalls, type Ticket, type ToolCall } from "./tickets.js";

/** One write that the model asked for. Asking again with the same key resumes it. */
export interface Attempt {
  ticket: Ticket;
  call: ToolCall;
  key: string;
  decision: Decision;
}

/** The agent's loop around the scripted model. It has only an agent's handle, and reaches the shop through `guard`. */
export class SupportAgent {
  readonly #agent: Agent;
  readonly #shop: Shop;
  regressed = false;

  constructor(agent: Agent, shop: Shop) {
    this.#agent = agent;
    this.#shop = shop;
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

  async ask({ ticket, call, key }: Omit<Attempt, "decision">): Promise<Attempt> {
    const options: GuardCallOptions = { run: ticket.run, key, context: { order_total: ticket.order.total } };
    const tool = this.#agent.guard(call.tool, (args: ToolCall["args"]) =>
      perform(this.#shop, { tool: call.tool, args }, "agent"),
    );
    return { ticket, call, key, decision: (await tool(call.args, options)).decision };
  }

  async finish({ run }: Ticket): Promise<void> {
    await this.#agent.endRun(run);
  }
}

export function perform(shop: Shop, { tool, args }: ToolCall, by: "agent" | "person"): object {
  return tool === "cancel_order" ? shop.cancelOrder(args.order) : shop.issueRefund(args as Refund, by);
}
