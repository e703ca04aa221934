// A user's program, on the built library. It prints one JSON line for each thing that it learns.
import { open } from "../../dist/index.js";

const [job, db] = process.argv.slice(2);
const rungs = await open({ db });
const agent = rungs.agent("support");
const say = (fact) => console.log(JSON.stringify(fact));
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));

const jobs = {
  async claim() {
    const refund = agent.guard("issue_refund", ({ n }) => say({ ran: n }));
    for (let n = 0; n < 25; n++) await refund({ n }, { key: `${n}` });
  },

  append: () =>
    times(4, async () => {
      for (let n = 0; n < 15; n++) {
        const { id, verdict } = await agent.decide({ tool: "issue_refund", args: { n } });
        say({ id, verdict });
      }
    }),

  /** Busy until it is killed, or for 20 seconds. */
  load: () =>
    times(16, async (lane) => {
      for (let n = 0, end = Date.now() + 20_000; Date.now() < end; n++) {
        const call = { tool: "issue_refund", args: { n, lane }, run: `${process.pid}-${lane}`, key: `${n}` };
        const { id, verdict } = await agent.decide(call);
        say({ id, verdict, call });
        if (verdict === "execute") await agent.reportResult(id, { status: "succeeded" });
      }
    }),

  /** Calls until the disk has refused three times. With `big`, it is a result that first does not fit. */
  async fill() {
    const refund = agent.guard("issue_refund", ({ n, big }) => {
      say({ ran: n });
      return big ? { text: "x".repeat(900_000) } : null;
    });
    for (let n = 0, errors = 0; errors < 3 && n < 500; n++) {
      try {
        const { decision, unrecorded } = await refund({ n, big: n === 1, text: "x".repeat(20_000) });
        say({ answered: n, id: decision.id, unrecorded: unrecorded?.code });
      } catch ({ code, message }) {
        say({ refused: n, code, message });
        errors++;
      }
    }
    say({ readable: (await rungs.listDecisions()).items.length });
  },
};

console.log("ready");
await process.stdin.toArray();
await jobs[job]();
await rungs.close();
