import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Decision } from "../api/decisions.js";
import type { LedgerGauges } from "../core/integrity/gauges.js";

/** Labels come from the routes and the policy, never from a caller, so that no caller can multiply them. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: "rungs_http_request_duration_seconds",
    help: "Time to answer a request, by operation and status. A wait for a reviewer is part of it.",
    labelNames: ["operation", "status"],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.#registry],
  });
  readonly #verdicts = new Counter({
    name: "rungs_verdicts_total",
    help: "Verdicts that this server has given. A call that is asked for again counts again.",
    labelNames: ["agent", "action", "verdict", "rule"],
    registers: [this.#registry],
  });
  readonly #underWay = this.#gauge("rungs_http_requests_under_way", "Requests that this server is working on.");
  readonly #events = this.#gauge("rungs_ledger_events", "Events in the ledger.");
  readonly #queues = this.#gauge("rungs_queued_decisions", "Decisions that are held, approved or unknown.", ["state"]);
  readonly #oldest = this.#gauge("rungs_oldest_queued_seconds", "The age of the oldest decision in a queue.", [
    "state",
  ]);
  readonly #stops = this.#gauge("rungs_stops", "Stops in force.");
  readonly #rungs = this.#gauge(
    "rungs_rung",
    "The rung of an action's latest version, from 0 for shadow to 3 for autonomous.",
    ["agent", "action"],
  );

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  request(operation: string, status: number, seconds: number): void {
    this.#requests.observe({ operation, status }, seconds);
  }

  verdict({ agent, action, verdict, rule }: Decision): void {
    const inPolicy = action !== null || rule === "unmatched";
    this.#verdicts.inc({ agent: inPolicy ? agent : "", action: action ?? "", verdict, rule });
  }

  async response(ledger: LedgerGauges, underWay: number): Promise<Response> {
    this.#underWay.set(underWay);
    this.#events.set(ledger.events);
    this.#stops.set(ledger.stops);
    for (const { state, count, oldest_seconds } of ledger.queues) {
      this.#queues.set({ state }, count);
      this.#oldest.set({ state }, oldest_seconds);
    }
    this.#rungs.reset();
    for (const { level, ...labels } of ledger.rungs) this.#rungs.set(labels, level);
    return new Response(await this.#registry.metrics(), { headers: { "content-type": this.#registry.contentType } });
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.#registry] });
  }
}
