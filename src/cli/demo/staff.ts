import { isDeepStrictEqual } from "node:util";
import type { Decision, ReviewInput } from "../../api/decisions.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import type { Rungs } from "../../api/rungs.js";
import { readPages } from "../pages.js";
import type { Attempt } from "./agent.js";
import { AGENT, policyText } from "./policy.js";
import type { Shop } from "./shop.js";
import { complaintOf, rightCall, type Ticket } from "./tickets.js";

const AUDIT_WHEN_ALONE = 0.25;
/** How long each of the careful reviewers takes over a call, on average. */
const PACES_IN_SECONDS = [14, 23, 41];

/**
 * The simulated people: three reviewers who take turns and always know the right call, a fourth who approves credits
 * without reading them, and a lead who signs promotions.
 */
export class Staff {
  readonly #careful: Rungs[];
  readonly #hasty: Rungs;
  readonly #lead: Rungs;
  readonly #shop: Shop;
  #answers = 0;
  #judgments = 0;
  /** Once the fourth reviewer has joined. */
  creditsGoUnread = false;

  constructor(rungs: EmbeddedRungs, shop: Shop) {
    const reviewer = (number: number): Rungs => rungs.as({ name: `reviewer-${number}`, role: "reviewer" });
    this.#careful = PACES_IN_SECONDS.map((_, index) => reviewer(index + 1));
    this.#hasty = reviewer(PACES_IN_SECONDS.length + 1);
    this.#lead = rungs.as({ name: "lead", role: "admin" });
    this.#shop = shop;
  }

  /** In shadow the person does the work as before, and the agent's call is compared with it. */
  async doByHand({ ticket, call, decision }: Attempt): Promise<void> {
    const actual = rightCall(ticket, call.tool);
    if (actual) this.#shop.perform(actual.tool, actual.args, "person");
    await this.#whoseTurn(this.#judgments++).compare(decision.id, { actual });
  }

  answer({ ticket, call, decision }: Attempt): Promise<Decision> {
    if (this.creditsGoUnread && call.tool === "grant_credit")
      return this.#hasty.review(decision.id, { answer: "approve", review_seconds: 0.6 + (ticket.order.id % 7) / 10 });
    const right = rightCall(ticket, call.tool);
    if (isDeepStrictEqual(call, right)) return this.#review(decision.id, { answer: "approve" });
    const reason = complaintOf(ticket);
    return this.#review(
      decision.id,
      right ? { answer: "approve", args: right.args, reason } : { answer: "reject", reason },
    );
  }

  /** For when the shift's real calls have all been answered, so that any hold left is a canary. */
  async catchCanaries(): Promise<void> {
    const { items } = await this.#lead.listDecisions({ state: "held" });
    for (const { id } of items)
      await this.#review(id, { answer: "reject", reason: "The customer gave another address." });
  }

  async approvePlan(id: string): Promise<void> {
    await this.#whoseTurn(this.#answers++).reviewPlan(id, { answer: "approve" });
  }

  /** Judges the calls that the gate picked, and that no answer has judged. */
  async audit(tickets: Ticket[]): Promise<void> {
    const { items } = await readPages((page) => this.#lead.listDecisions({ awaiting: "outcome", ...page }));
    await Promise.all(
      items.map(({ id, run, tool, args }) => {
        const ticket = tickets.find((each) => each.run === run);
        if (!ticket) return null;
        return this.judge(id, isDeepStrictEqual({ tool, args }, rightCall(ticket, tool)) ? null : complaintOf(ticket));
      }),
    );
  }

  async judge(id: string, complaint: string | null): Promise<void> {
    const outcome = complaint === null ? { good: true } : { good: false, reason: complaint };
    await this.#whoseTurn(this.#judgments++).recordOutcome(id, outcome);
  }

  async signIfEarned(action: string): Promise<void> {
    const { items } = await this.#lead.listStandings({ agent: AGENT, action });
    const next = items[0]?.next;
    if (!next?.ready) return;
    await this.#lead.promote({ agent: AGENT, action });
    if (next.rung === "autonomous") await this.#lead.applyPolicy({ text: policyText(AUDIT_WHEN_ALONE) });
  }

  #review(id: string, review: ReviewInput): Promise<Decision> {
    const turn = this.#answers++;
    const spread = 0.5 + ((turn * 7) % 11) / 10;
    // It takes longer to say what is wrong.
    const review_seconds = (PACES_IN_SECONDS[turn % PACES_IN_SECONDS.length] ?? 0) * spread + (review.reason ? 30 : 0);
    return this.#whoseTurn(turn).review(id, { ...review, review_seconds });
  }

  #whoseTurn(turn: number): Rungs {
    return this.#careful[turn % this.#careful.length] ?? this.#lead;
  }
}
