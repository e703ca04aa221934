import { seededPick } from "../src/stats/seeded.js";
import type { Finding } from "./finding.js";
import { inTurns, medianCost } from "./turns.js";
import { casbinJudge, cedarJudge, installPeers } from "./verdict/peers.js";
import { rungsJudge } from "./verdict/rungs.js";
import { type Case, casesFor, type Judge, type Rules, rulesFor } from "./verdict/workload.js";

const CASES = 20_000;
/** In one round, so that each contender's takes about as long. */
const CALLS = { few: 200_000, many: 200_000, busy: 200_000, casbin: 20_000, cedar: 2000 };
const TURNS = { warmUps: 3, rounds: 15 };
const MAX_GROWTH = 1.3;

/** The verdict alone, with no ledger, against casbin and Cedar on the same rules and calls. */
export async function benchVerdict(): Promise<Finding[]> {
  installPeers();
  const [few, many] = [rulesFor(10), rulesFor(1000)];
  const costs = await inTurns(
    {
      few: roundOf("Rungs", rungsJudge(few), few, CALLS.few),
      casbin: roundOf("casbin", await casbinJudge(many), many, CALLS.casbin),
      many: roundOf("Rungs", rungsJudge(many), many, CALLS.many),
      // The large policy, with the calls of the small one. It tells the policy's size from the processor's cache.
      busy: roundOf("Rungs", rungsJudge(many), few, CALLS.busy),
      cedar: roundOf("Cedar", cedarJudge(many), many, CALLS.cedar),
    },
    TURNS,
  );
  const micros = (name: keyof typeof costs): number => (medianCost(costs[name]).cpu * 1000) / CALLS[name];
  const times = (...names: (keyof typeof costs)[]): string =>
    names.map((name) => `${micros(name).toFixed(2)} µs`).join(" against ");
  const againstPeer = (peer: string, name: keyof typeof costs, least: number): Finding => ({
    name: `Pure verdicts a second at 1,000 actions against ${peer}`,
    measured: `${(micros(name) / micros("many")).toFixed(2)}× (${times("many", name)})`,
    target: `at least ${least}×`,
    met: micros(name) / micros("many") >= least,
  });
  const growth = (which: string, name: keyof typeof costs): Finding => ({
    name: `The time of a pure verdict at 1,000 actions, ${which}, against 10`,
    measured: `${(micros(name) / micros("few")).toFixed(2)}× (${times(name, "few")})`,
    target: `at most ${MAX_GROWTH}×`,
    met: micros(name) / micros("few") <= MAX_GROWTH,
  });
  return [
    againstPeer("casbin", "casbin", 1),
    againstPeer("cedar-wasm", "cedar", 10),
    growth("all called", "many"),
    growth("ten of them called", "busy"),
  ];
}

/** Each round goes on through the same calls, and checks every verdict. */
function roundOf(name: string, judge: Judge, rules: Rules[], calls: number): () => void {
  const cases = casesFor(rules, CASES, seededPick(1));
  let next = 0;
  return () => {
    for (let left = calls; left > 0; left--) {
      const { call, verdict } = cases[next++ % CASES] as Case;
      // New arguments each time, as in real calls, so that nothing remembered about an object helps.
      const given = judge({ tool: call.tool, args: { ...call.args } });
      if (given !== verdict) throw new Error(`${name} gave ${given}, not ${verdict}, for ${JSON.stringify(call)}.`);
    }
  };
}
