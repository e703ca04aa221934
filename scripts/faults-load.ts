import { setTimeout as sleep } from "node:timers/promises";
import { type Call, type Decision, type Rungs, RungsError } from "../src/client.js";

export const CREDITS_PER_RUN = 3;

/** `refund` waits for a person. `credit` and `payout` run alone, and the load asks for more than their limits. */
export function policyWith(budget: number): string {
  const alone = { effect: "irreversible", start: "autonomous", audit: 0 };
  const actions = {
    refund: { tools: ["refund"], effect: "irreversible", start: "advisory" },
    credit: { tools: ["credit"], ...alone, limits: [{ max: CREDITS_PER_RUN, per: "run" }] },
    payout: { tools: ["payout"], ...alone, limits: [{ sum: "args.amount", max: budget, per: "24h" }] },
  };
  return JSON.stringify({ version: 1, agents: { support: { actions } } });
}

/** All that callers were told about one call. The ledger must bear out each part of it. */
export interface Told {
  replies: Pick<Decision, "id" | "verdict" | "rule">[];
  review?: "approve" | "reject";
  result?: "succeeded";
}

/** Marsaglia's xorshift. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

const GIVE_UP_MS = 90_000;

/** Puts every call to every server at once, under one key, and asks again until each has answered. */
export class Load {
  readonly told: Told[] = [];
  /** Requests that were cut off with no reply, and that got a 503. */
  readonly failures = { cut_off: 0, unavailable: 0 };
  answers = 0;
  stopped = false;
  readonly #servers: Rungs[];

  constructor(servers: Rungs[]) {
    this.#servers = servers;
  }

  async work(worker: number, random: () => number): Promise<void> {
    for (let round = 0; !this.stopped; round++) {
      const run = `run-${worker}-${round}`;
      const tools = ["refund", "payout", ...Array<string>(CREDITS_PER_RUN + 1).fill("credit")];
      await Promise.all(
        tools.map((tool, index) => {
          const args = { amount: 1 + Math.floor(random() * 20), item: `${run}-${index}` };
          return this.#see({ tool, args, run, key: `call-${index}` }, random() < 0.8 ? "approve" : "reject");
        }),
      );
    }
  }

  async #see(call: Call, answer: "approve" | "reject"): Promise<void> {
    const told: Told = { replies: [] };
    this.told.push(told);
    await Promise.all(
      this.#servers.map(async (server) => {
        const agent = server.agent("support");
        const ask = async (): Promise<Decision> => {
          const reply = await this.#persist(() => agent.decide(call));
          told.replies.push({ id: reply.id, verdict: reply.verdict, rule: reply.rule });
          return reply;
        };
        let reply = await ask();
        const { id } = reply;
        if (reply.verdict === "hold") {
          // A conflict says that the answer is there already, from the other server or from a try that was cut off.
          await this.#persist(() => server.review(id, { answer })).catch((error: unknown) => {
            if (!(error instanceof RungsError && error.code === "conflict")) throw error;
          });
          told.review = answer;
          reply = await ask();
        }
        if (reply.verdict !== "execute") return;
        await this.#persist(() => agent.reportResult(id, { status: "succeeded" }));
        told.result = "succeeded";
      }),
    );
  }

  async #persist<Reply>(request: () => Promise<Reply>): Promise<Reply> {
    for (const deadline = performance.now() + GIVE_UP_MS; ; await sleep(100)) {
      try {
        const reply = await request();
        this.answers++;
        return reply;
      } catch (error) {
        if (!(error instanceof RungsError) || performance.now() > deadline) throw error;
        if (error.code === "store_unavailable") this.failures.unavailable++;
        else if (error.code !== "unreachable") throw error;
        else if (!error.message.includes("ECONNREFUSED")) this.failures.cut_off++;
      }
    }
  }
}
