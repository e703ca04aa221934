import { createHash } from "node:crypto";
import type { Agent, Call, Decision, EmbeddedRungs } from "../src/index.js";
import { DatabaseSync } from "../src/store/sqlite-binding.js";
import { builtLibrary } from "./built.js";

const POLICY = `version: 1
agents:
  support:
    acceptance: The refund is right, and the customer has been told.
    actions:
      order.lookup: { tools: [get_order], effect: read }
      refund.issue:
        tools: [issue_refund]
        effect: irreversible
        start: autonomous
        scope: args.currency == "USD"
        limits:
          - { sum: args.amount, max: 10000000, per: 24h }
          - { max: 3, per: run }
        checks: [{ name: within-total, expr: args.amount <= context.order_total }]
      email.send: { tools: [send_email], effect: irreversible }
`;

/** Who takes each run, and what their tools are called. */
export interface Staff {
  policy: string;
  agentOf(order: number): string;
  toolOf(tool: string, order: number): string;
}

const ONE_AGENT: Staff = { policy: POLICY, agentOf: () => "support", toolOf: (tool) => tool };

const MS_PER_RUN = 20_000;
const RUNS_AT_ONCE = 128;

/** A simulated support agent on a durable ledger. Each run is a look-up, a refund, and an email in shadow. */
export class Traffic {
  readonly #path: string;
  readonly rungs: EmbeddedRungs;
  readonly #staff: Staff;
  readonly #clock: { now: number };
  #runs: number;

  private constructor(path: string, rungs: EmbeddedRungs, staff: Staff, clock: { now: number }, runs: number) {
    this.#path = path;
    this.rungs = rungs;
    this.#staff = staff;
    this.#clock = clock;
    this.#runs = runs;
  }

  /** On a simulated clock. `runs` is how many the ledger has had already. */
  static async start(path: string, runs = 0, staff = ONE_AGENT): Promise<Traffic> {
    const clock = { now: Date.UTC(2026, 0, 1) + runs * MS_PER_RUN };
    const rungs = await (await builtLibrary()).open({ db: path, clock: () => clock.now });
    await rungs.applyPolicy({ text: staff.policy });
    return new Traffic(path, rungs, staff, clock, runs);
  }

  /** On the real clock, which also keeps its runs apart from all earlier ones, and under the policy in force. */
  static async join(path: string, staff: Staff): Promise<Traffic> {
    const rungs = await (await builtLibrary()).open({ db: path, create: false });
    return new Traffic(path, rungs, staff, { now: 0 }, Date.now() * 100);
  }

  async growTo(events: number, onProgress: (done: number, total: number) => void): Promise<void> {
    const reader = new DatabaseSync(this.#path, { readOnly: true });
    try {
      const head = reader.prepare("SELECT (SELECT max(seq) FROM events) - (SELECT min(seq) FROM events) + 1 AS events");
      for (let done = 0; done < events; done = Number(head.get().events)) {
        onProgress(done, events);
        // Fewer at once near the end, so as not to overshoot.
        await this.serve(Math.min(RUNS_AT_ONCE, Math.ceil((events - done) / 20)));
      }
    } finally {
      reader.close();
    }
  }

  /** Takes that many runs from start to end, side by side. Returns the milliseconds spent deciding, per decision. */
  async serve(runs: number): Promise<number> {
    this.#clock.now += runs * MS_PER_RUN;
    const numbers = Array.from({ length: runs }, () => this.#runs++);
    let deciding = 0;
    for (const { verdict, callOf } of STEPS) {
      const calls = numbers.map((order) => {
        const call = callOf(order);
        const tool = this.#staff.toolOf(call.tool, order);
        return { agent: this.#agentOf(order), call: { ...call, tool, run: runName(order) } };
      });
      const started = performance.now();
      const decisions = await Promise.all(calls.map(({ agent, call }) => agent.decide(call)));
      deciding += performance.now() - started;

      const stray = decisions.find((decision) => decision.verdict !== verdict);
      if (stray) throw new Error(`Expected ${verdict}, and got ${stray.verdict}: ${stray.reason}`);
      await Promise.all(decisions.map((decision) => this.#followUp(decision)));
    }
    await Promise.all(numbers.map((order) => this.#agentOf(order).endRun(runName(order))));
    return deciding / (runs * STEPS.length);
  }

  /** Judges every `nth` of the latest runs as a whole, with its cost and a reviewer's minutes. */
  async assess(runs: number, nth: number): Promise<void> {
    const orders = Array.from({ length: runs }, (_, back) => this.#runs - 1 - back).filter(
      (order) => order % nth === 0,
    );
    await Promise.all(
      orders.flatMap((order) => [
        this.rungs.recordRunOutcome(runName(order), {
          agent: this.#staff.agentOf(order),
          good: order % 1000 !== 0,
          cost: 0.1,
        }),
        this.rungs.recordTouch(runName(order), {
          agent: this.#staff.agentOf(order),
          kind: "assessment",
          active_minutes: 2,
        }),
      ]),
    );
  }

  /** Lets that long pass, and has the deadlines met. */
  async rest(ms: number): Promise<void> {
    this.#clock.now += ms;
    await this.rungs.listStops();
  }

  #agentOf(order: number): Agent {
    return this.rungs.agent(this.#staff.agentOf(order));
  }

  async #followUp({ id, agent, verdict }: Decision): Promise<void> {
    if (verdict === "execute")
      await this.rungs.agent(agent).reportResult(id, { status: "succeeded", output: { ok: true } });
    const { evidence } = await this.rungs.getDecision(id);
    if (evidence?.picked) await this.rungs.recordOutcome(id, { good: true });
  }

  close(): Promise<void> {
    return this.rungs.close();
  }
}

const STEPS: { verdict: string; callOf: (order: number) => Call }[] = [
  { verdict: "execute", callOf: (order) => ({ tool: "get_order", key: "call-1", args: { order } }) },
  {
    verdict: "execute",
    callOf: (order) => ({
      tool: "issue_refund",
      key: "call-2",
      args: { order, amount: 10 + (order % 90), currency: "USD" },
      context: { order_total: 100 },
    }),
  },
  {
    verdict: "shadow",
    callOf: (order) => ({ tool: "send_email", key: "call-3", args: { order, text: "Your refund is on its way." } }),
  },
];

/** Unordered, as conversation ids are: names in order would touch only the end of each index. */
function runName(order: number): string {
  return createHash("sha256").update(String(order)).digest("hex").slice(0, 32);
}
