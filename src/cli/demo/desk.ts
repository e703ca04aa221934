import { isDeepStrictEqual } from "node:util";
import type { Rung } from "../../api/common.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import { type Attempt, SupportAgent } from "./agent.js";
import { AGENT, REFUND } from "./policy.js";
import type { Shop } from "./shop.js";
import { Staff } from "./staff.js";
import { kindOf, type Moment, type Story } from "./story.js";
import { rightCall, type Ticket, type TicketKind, ticketFor } from "./tickets.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const GOOD_DAYS_ALONE = 3;
const REFUNDS_PER_SHIFT = 7;

/** The unusual tickets, by the rung and the number of the day on it. */
const UNUSUAL: Partial<Record<`${Rung} ${number}`, TicketKind>> = {
  "advisory 2": "one_item",
  "assisted 3": "euros",
  "autonomous 2": "large",
  "autonomous 3": "asked_twice",
};

/** Hands tickets to the agent and its calls to the staff, moves the clock, and notes what happens. */
export class SupportDesk {
  readonly #rungs: EmbeddedRungs;
  readonly #shop: Shop;
  readonly #agent: SupportAgent;
  readonly #staff: Staff;
  readonly #clock: { now: number };
  readonly #firstMidnight: number;
  readonly #days: Story["days"] = [];
  readonly #moments = new Map<Moment["kind"], Moment>();
  #tickets = 0;
  #underpaid = 0;

  constructor(rungs: EmbeddedRungs, shop: Shop, clock: { now: number }) {
    this.#rungs = rungs;
    this.#shop = shop;
    this.#agent = new SupportAgent(rungs.as({ name: AGENT, role: "agent", agents: [AGENT] }).agent(AGENT), shop);
    this.#staff = new Staff(rungs, shop);
    this.#clock = clock;
    this.#firstMidnight = Math.floor(clock.now / DAY) * DAY;
  }

  async workDay(day: number): Promise<void> {
    const midnight = this.#firstMidnight + (day - 1) * DAY;
    this.#clock.now = midnight + 9 * HOUR;
    // The story has one climb, so nothing is signed after the regression.
    if (!this.#moments.has("regressed")) await this.#staff.signIfEarned(REFUND);
    const rung = await this.#refundRung();
    this.#days.push({ day, rung });
    const dayOnRung = this.#days.filter((each) => each.rung === rung).length;
    if (rung === "autonomous" && dayOnRung > GOOD_DAYS_ALONE) this.#setRegressed(true);

    const refunds = Array<TicketKind>(REFUNDS_PER_SHIFT).fill("refund");
    const unusual = UNUSUAL[`${rung} ${dayOnRung}`];
    await this.#workShift([...refunds, day % 2 === 0 ? "cancel_shipped" : "cancel"]);
    this.#clock.now = midnight + 14 * HOUR;
    await this.#workShift([...refunds, "cancel", ...(unusual ? [unusual] : [])]);
  }

  /** Leaves holds to review, and a refund whose outcome is unknown. */
  async leaveWorkWaiting(time: number): Promise<void> {
    this.#clock.now = time;
    const cutOff = this.#newTicket("refund");
    this.#shop.timesOutOn = cutOff.order.id;
    for (const attempt of await this.#agent.work(cutOff)) {
      this.#clock.now += MINUTE;
      await this.#followUp(attempt).catch((error: unknown) => {
        if (!(error instanceof Error && error.name === "TimeoutError")) throw error;
      });
    }
    for (const kind of ["refund", "large", "refund"] as const) await this.#agent.work(this.#newTicket(kind));
  }

  async story(): Promise<Story> {
    const rungs = this.#rungs;
    const receipts: Story["receipts"] = [];
    for (const receipt of (await rungs.listReceipts({ agent: AGENT, action: REFUND })).items) {
      if (receipt.from === null) continue;
      const recomputation = await rungs.recomputeReceipt(receipt.id);
      receipts.push({ ...receipt, day: this.#dayOf(Date.parse(receipt.time)), recomputation });
    }
    return {
      simulated: true,
      started_at: new Date(this.#firstMidnight).toISOString(),
      days: this.#days,
      moments: [...this.#moments.values()],
      receipts: receipts.sort((a, b) => a.event - b.event),
      standings: (await rungs.listStandings()).items,
      shop: {
        tickets: this.#tickets,
        refunds_by_agent: this.#shop.refundsPaid("agent"),
        refunds_by_people: this.#shop.refundsPaid("person"),
        underpaid: this.#underpaid,
      },
      waiting: {
        held: (await rungs.listDecisions({ state: "held" })).items.length,
        unknown: (await rungs.listDecisions({ state: "unknown" })).items.length,
      },
      verification: await rungs.verify(),
    };
  }

  /** A shift's tickets are worked side by side, so that they share the ledger's commits. */
  async #workShift(kinds: TicketKind[]): Promise<void> {
    const tickets = kinds.map((kind) => this.#newTicket(kind));
    this.#clock.now += 5 * MINUTE;
    const attempts = (await Promise.all(tickets.map((ticket) => this.#agent.work(ticket)))).flat();
    for (const attempt of attempts) this.#notice(attempt);
    this.#clock.now += 10 * MINUTE;
    await Promise.all(attempts.map((attempt) => this.#followUp(attempt)));
    await Promise.all(tickets.map((ticket) => this.#agent.finish(ticket)));
    this.#clock.now += 3 * HOUR;
    await this.#staff.audit(tickets);
    this.#clock.now += 30 * MINUTE;
    if (this.#agent.regressed && (await this.#refundRung()) !== "autonomous") this.#setRegressed(false);
  }

  async #followUp(attempt: Attempt): Promise<void> {
    if (attempt.decision.verdict === "shadow") await this.#staff.doByHand(attempt);
    if (attempt.decision.verdict !== "hold") return;
    await this.#staff.answer(attempt);
    this.#notice(await this.#agent.ask(attempt));
  }

  #notice({ ticket, decision }: Attempt): void {
    const { action, state, args } = decision;
    if (action !== REFUND) return;
    if (state === "succeeded" && !isDeepStrictEqual(args, rightCall(ticket)?.args)) this.#underpaid++;
    const kind = kindOf(decision);
    if (kind && !this.#moments.has(kind)) this.#moments.set(kind, { ...this.#when(), kind, decision });
  }

  #setRegressed(regressed: boolean): void {
    if (this.#agent.regressed === regressed) return;
    this.#agent.regressed = regressed;
    const kind = regressed ? "regressed" : "mended";
    this.#moments.set(kind, { ...this.#when(), kind });
  }

  #newTicket(kind: TicketKind): Ticket {
    const ticket = ticketFor(++this.#tickets, kind);
    this.#shop.placeOrder(ticket.order);
    return ticket;
  }

  async #refundRung(): Promise<Rung> {
    const { items } = await this.#rungs.listStandings({ agent: AGENT, action: REFUND });
    return items[0]?.rung ?? "shadow";
  }

  #when(): { day: number; time: string } {
    return { day: this.#dayOf(this.#clock.now), time: new Date(this.#clock.now).toISOString() };
  }

  #dayOf(time: number): number {
    return Math.floor((time - this.#firstMidnight) / DAY) + 1;
  }
}
