import { isDeepStrictEqual } from "node:util";
import type { Rung } from "../../api/common.js";
import type { EmbeddedRungs } from "../../api/embedded.js";
import type { Attempt, SupportAgent } from "./agent.js";
import type { OpenTicket } from "./arrivals.js";
import { Assessor } from "./assessor.js";
import { chaseInvoice } from "./billing.js";
import { AGENT, REFUND } from "./policy.js";
import type { Shop } from "./shop.js";
import { Staff } from "./staff.js";
import { kindOf, type Moment, type Story } from "./story.js";
import { rightCall, type Ticket, type TicketKind } from "./tickets.js";

const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const GOOD_DAYS_ALONE = 3;
const REFUNDS_PER_SHIFT = 7;
/** Fewer, so that the demo starts sooner. */
const REFUNDS_ONCE_TOLD = 2;
const FOURTH_REVIEWER_JOINS_ON = 7;
const CROSS_CUSTOMERS_ON = [6, 11, 19, 25];
/** One a day, in turn. */
const MOVES: TicketKind[] = [
  "moved",
  "moved_to_flat",
  "moved",
  "moved_far",
  "moved",
  "moved_to_flat",
  "moved",
  "moved_in_haste",
  "moved",
];
const LEFT_WAITING: TicketKind[] = ["one_item", "large", "moved_to_flat", "refund", "late"];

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
  readonly #assessor: Assessor;
  readonly #clock: { now: number };
  readonly #firstMidnight: number;
  readonly #days: Story["days"] = [];
  readonly #moments = new Map<Moment["kind"], Moment>();
  #underpaid = 0;

  constructor(rungs: EmbeddedRungs, agent: SupportAgent, shop: Shop, clock: { now: number }) {
    this.#rungs = rungs;
    this.#shop = shop;
    this.#agent = agent;
    this.#staff = new Staff(rungs, shop);
    this.#assessor = new Assessor(rungs);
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

    this.#staff.creditsGoUnread = day >= FOURTH_REVIEWER_JOINS_ON;

    const perShift = this.#moments.has("mended") ? REFUNDS_ONCE_TOLD : REFUNDS_PER_SHIFT;
    const refunds: TicketKind[] = [...Array(perShift - 1).fill("refund"), "return"];
    const move = MOVES[day % MOVES.length] ?? "moved";
    const delay = CROSS_CUSTOMERS_ON.includes(day) ? "late_and_cross" : "late";
    const unusual = UNUSUAL[`${rung} ${dayOnRung}`];
    await Promise.all([
      this.#workShift([...refunds, day % 4 === 0 ? "cancel_shipped" : "cancel", move]),
      chaseInvoice(this.#rungs, this.#shop, this.#staff, day),
    ]);
    this.#clock.now = midnight + 14 * HOUR;
    await this.#workShift([...refunds, delay, ...(unusual ? [unusual] : [])]);
  }

  /** Fills each of the console's queues in the hour before `now`, and returns the tickets that wait for an answer. */
  async leaveWorkWaiting(now: number): Promise<OpenTicket[]> {
    const agent = this.#agent;
    const begin = async (kind: TicketKind, minutesAgo: number): Promise<OpenTicket & { attempts: Attempt[] }> => {
      this.#clock.now = now - minutesAgo * MINUTE;
      const ticket = agent.receive(kind);
      if (kind === "lost") await this.#approvePlanOf(ticket);
      return { ticket, attempts: await agent.work(ticket) };
    };

    // Nobody has judged these yet: two in shadow, a plan's calls, and a credit that nobody stopped.
    const unjudged = [await begin("cancel", 52), await begin("cancel_shipped", 47), await begin("lost", 41)];
    const unopposed = await begin("late_and_cross", 33);
    this.#clock.now += 11 * MINUTE;
    for (const attempt of unopposed.attempts) await agent.ask(attempt);
    await Promise.all([...unjudged, unopposed].map(({ ticket }) => agent.finish(ticket)));

    // The refund's outcome is unknown, which hands the rest of its run to a person.
    const cutOff = await begin("return", 9);
    const [refund, ...rest] = cutOff.attempts;
    this.#shop.timesOutOn = cutOff.ticket.order.id;
    this.#clock.now += MINUTE;
    if (refund) await this.#followUp(refund).catch(unlessTimeout);

    const open: OpenTicket[] = [{ ticket: cutOff.ticket, attempts: rest }];
    for (const [index, kind] of LEFT_WAITING.entries()) open.push(await begin(kind, LEFT_WAITING.length - index));
    const planned = agent.receive("lost");
    await agent.propose(planned);
    return [...open, { ticket: planned, attempts: null }];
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
        tickets: this.#agent.tickets,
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
    const tickets = kinds.map((kind) => this.#agent.receive(kind));
    this.#clock.now += 5 * MINUTE;
    const attempts = (await Promise.all(tickets.map((ticket) => this.#agent.work(ticket)))).flat();
    for (const attempt of attempts) this.#notice(attempt);
    this.#clock.now += 6 * MINUTE;
    const ended = await Promise.all(attempts.map((attempt) => this.#followUp(attempt)));
    await Promise.all(tickets.map((ticket) => this.#agent.finish(ticket)));
    this.#clock.now += 3 * HOUR;
    await Promise.all([this.#staff.audit(tickets), this.#staff.catchCanaries()]);
    this.#clock.now += 30 * MINUTE;
    const writesOf = (ticket: Ticket): Attempt[] => ended.filter((each) => each.ticket === ticket);
    await Promise.all(tickets.map((ticket) => this.#assessor.assess(ticket, writesOf(ticket))));
    if (this.#agent.regressed && (await this.#refundRung()) !== "autonomous") this.#setRegressed(false);
  }

  async #followUp(attempt: Attempt): Promise<Attempt> {
    if (attempt.decision.verdict === "shadow") await this.#staff.doByHand(attempt);
    if (attempt.decision.verdict !== "hold") return attempt;
    await this.#staff.answer(attempt);
    const resumed = await this.#agent.ask(attempt);
    this.#notice(resumed);
    return resumed;
  }

  async #approvePlanOf(ticket: Ticket): Promise<void> {
    const { id } = await this.#agent.propose(ticket);
    this.#clock.now += 2 * MINUTE;
    await this.#staff.approvePlan(id);
  }

  #notice({ ticket, decision }: Attempt): void {
    const { action, tool, state, args } = decision;
    if (action !== REFUND) return;
    if (state === "succeeded" && !isDeepStrictEqual(args, rightCall(ticket, tool)?.args)) this.#underpaid++;
    const kind = kindOf(decision);
    if (kind && !this.#moments.has(kind)) this.#moments.set(kind, { ...this.#when(), kind, decision });
  }

  #setRegressed(regressed: boolean): void {
    if (this.#agent.regressed === regressed) return;
    this.#agent.regressed = regressed;
    const kind = regressed ? "regressed" : "mended";
    this.#moments.set(kind, { ...this.#when(), kind });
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

function unlessTimeout(error: unknown): void {
  if (!(error instanceof Error && error.name === "TimeoutError")) throw error;
}
