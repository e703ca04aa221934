import { isDeepStrictEqual } from "node:util";
import type { Decision } from "../../api/decisions.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import type { Rungs } from "../../api/rungs.js";
import { readPages } from "../pages.js";
import { type Attempt, perform } from "./agent.js";
import { AGENT, policyText } from "./policy.js";
import type { Shop } from "./shop.js";
import { rightCall, type Ticket } from "./tickets.js";

const AUDIT_WHEN_ALONE = 0.25;

/** The simulated people: a reviewer who always knows the right call, and a lead who signs promotions. */
export class Staff {
  readonly #reviewer: Rungs;
  readonly #lead: Rungs;
  readonly #shop: Shop;

  constructor(rungs: EmbeddedRungs, shop: Shop) {
    this.#reviewer = rungs.as({ name: "reviewer", role: "reviewer" });
    this.#lead = rungs.as({ name: "lead", role: "admin" });
    this.#shop = shop;
  }

  /** In shadow the person does the work as before, and the agent's call is compared with it. */
  async doByHand({ ticket, decision }: Attempt): Promise<void> {
    const actual = rightCall(ticket);
    if (actual) perform(this.#shop, actual, "person");
    await this.#reviewer.compare(decision.id, { actual });
  }

  answer({ ticket, call, decision }: Attempt): Promise<Decision> {
    const right = rightCall(ticket);
    if (right === null) return this.#reviewer.review(decision.id, { answer: "reject", reason: "It has shipped." });
    const edit = isDeepStrictEqual(call, right) ? {} : { args: right.args, reason: "That is not the amount owed." };
    return this.#reviewer.review(decision.id, { answer: "approve", ...edit });
  }

  /** Judges the calls that the gate picked from those that ran alone. */
  async audit(tickets: Ticket[]): Promise<void> {
    const { items } = await readPages((page) => this.#reviewer.listDecisions({ awaiting: "outcome", ...page }));
    for (const { id, run, tool, args } of items) {
      const ticket = tickets.find((each) => each.run === run);
      if (!ticket) continue;
      const good = isDeepStrictEqual({ tool, args }, rightCall(ticket));
      await this.#reviewer.recordOutcome(id, { good, reason: good ? undefined : "The customer was underpaid." });
    }
  }

  async signIfEarned(action: string): Promise<void> {
    const { items } = await this.#lead.listStandings({ agent: AGENT, action });
    const next = items[0]?.next;
    if (!next?.ready) return;
    await this.#lead.promote({ agent: AGENT, action });
    if (next.rung === "autonomous") await this.#lead.applyPolicy({ text: policyText(AUDIT_WHEN_ALONE) });
  }
}
