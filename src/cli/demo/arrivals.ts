import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { MAX_WAIT_SECONDS } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import type { Attempt, Patience, SupportAgent } from "./agent.js";
import type { Ticket, TicketKind } from "./tickets.js";

const FULL_INBOX = 12;
/** Calls that are denied or run alone never fill the inbox. */
const MAX_TICKETS = 1000;
const KINDS: TicketKind[] = [
  "refund",
  "moved_far",
  "late_and_cross",
  "return",
  "cancel",
  "one_item",
  "moved",
  "lost",
  "large",
  "moved_to_flat",
  "late",
];

/** A ticket that waits for a person: for their answers to its calls, or, with none, to its plan. */
export interface OpenTicket {
  ticket: Ticket;
  attempts: Attempt[] | null;
}

export interface ArrivalOptions {
  every_ms: number;
  signal: AbortSignal;
  onError(error: unknown): void;
}

/** Until `signal`: tickets go on arriving, and the agent carries each on as the user answers. */
export async function keepWorking(
  rungs: Rungs,
  agent: SupportAgent,
  open: OpenTicket[],
  { every_ms, signal, onError }: ArrivalOptions,
): Promise<void> {
  setMaxListeners(0, signal);
  const report = (error: unknown): void => {
    if (!signal.aborted) onError(error);
  };
  const carry = (each: OpenTicket): Promise<void> =>
    seeThrough(agent, each, { wait: MAX_WAIT_SECONDS, signal }).catch(report);
  const tasks = open.map(carry);
  const admitOne = async (): Promise<void> => {
    await sleep(every_ms, undefined, { signal });
    const held = await rungs.listDecisions({ state: "held", limit: FULL_INBOX });
    const plans = await rungs.listPlans({ state: "proposed", limit: FULL_INBOX });
    if (held.items.length + plans.items.length >= FULL_INBOX) return;
    const ticket = agent.receive(KINDS[(tasks.length - open.length) % KINDS.length] ?? "refund");
    tasks.push(carry({ ticket, attempts: ticket.kind === "lost" ? null : await agent.work(ticket) }));
  };
  while (!signal.aborted && tasks.length < MAX_TICKETS) await admitOne().catch(report);
  await Promise.all(tasks);
}

async function seeThrough(agent: SupportAgent, { ticket, attempts }: OpenTicket, patience: Patience): Promise<void> {
  const calls = attempts ?? ((await mayGoAhead(agent, ticket, patience)) ? await agent.work(ticket) : []);
  await Promise.all(calls.map((attempt) => resume(agent, attempt, patience)));
  await agent.finish(ticket);
}

async function mayGoAhead(agent: SupportAgent, ticket: Ticket, patience: Patience): Promise<boolean> {
  try {
    for (;;) {
      patience.signal?.throwIfAborted();
      const { state } = await agent.propose(ticket, patience);
      if (state !== "proposed") return state === "approved";
    }
  } catch (error) {
    // The user has demoted the plan's actions, so the calls are made one by one.
    if (error instanceof RungsError && error.code === "not_earned") return true;
    throw error;
  }
}

async function resume(agent: SupportAgent, attempt: Attempt, patience: Patience): Promise<void> {
  try {
    for (let { decision } = attempt; decision.verdict === "hold"; ) {
      patience.signal?.throwIfAborted();
      ({ decision } = await agent.ask(attempt, patience));
    }
  } catch (error) {
    // Any other is the shop's refusal of an edit, which `guard` has recorded as the call's result.
    if (error instanceof RungsError || patience.signal?.aborted) throw error;
  }
}
