// A refund and its notice, as a DBOS workflow. Run it again to recover:
// DATABASE_URL=postgres://... npm run dbos -- ORDER [--crash after-refund|in-notice]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { DBOS } from "@dbos-inc/dbos-sdk";
import pg from "pg";
import { type Agent, open } from "rungs";
import { guardedStep } from "./guarded-step.js";

const CRASHES = ["after-refund", "in-notice"];

try {
  const { values, positionals } = parseArgs({ options: { crash: { type: "string" } }, allowPositionals: true });
  const [order] = positionals;
  const url = process.env.DATABASE_URL;
  if (!url) throw new Error("Set DATABASE_URL to a PostgreSQL database that this example may fill.");
  if (!order) throw new Error("Name an order, such as 812.");
  if (values.crash && !CRASHES.includes(values.crash)) throw new Error(`--crash takes ${CRASHES.join(" or ")}.`);
  await main(url, order, values.crash);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}

async function main(url: string, order: string, crash: string | undefined): Promise<void> {
  const rungs = await open({ db: url, policy: fileURLToPath(new URL("rungs.yaml", import.meta.url)) });
  const shop = new pg.Pool({ connectionString: url });
  try {
    // These stand for outside services. They have no unique key, so a call that was repeated would show.
    await shop.query(`CREATE TABLE IF NOT EXISTS public.example_refunds (id serial, order_id text, cents integer);
                      CREATE TABLE IF NOT EXISTS public.example_notices (order_id text, refund integer)`);
    const refundOrder = registerRefund(rungs.agent("billing"), shop, (point) => {
      if (point === crash) process.kill(process.pid, "SIGKILL");
    });
    DBOS.setConfig({ name: "refunds", systemDatabaseUrl: url, enableOTLP: false, logLevel: "warn" });
    // With no `conductorKey`, it connects to the database alone. It also recovers the workflows that were cut short.
    await DBOS.launch();
    const workflowID = `refund-${order}`;
    const handle = (await DBOS.getWorkflowStatus(workflowID))
      ? DBOS.retrieveWorkflow<string>(workflowID)
      : await DBOS.startWorkflow(refundOrder, { workflowID })(order);
    console.log(await handle.getResult());
  } finally {
    await DBOS.shutdown();
    await Promise.all([rungs.close(), shop.end()]);
  }
}

function registerRefund(
  agent: Agent,
  shop: pg.Pool,
  mayCrash: (point: string) => void,
): (order: string) => Promise<string> {
  const issueRefund = agent.guard("issue_refund", async ({ order, cents }: { order: string; cents: number }) => {
    const insert = "INSERT INTO public.example_refunds (order_id, cents) VALUES ($1, $2) RETURNING id";
    return (await shop.query<{ id: number }>(insert, [order, cents])).rows[0];
  });
  const sendNotice = agent.guard("send_notice", async ({ order, refund }: { order: string; refund: number | null }) => {
    await shop.query("INSERT INTO public.example_notices VALUES ($1, $2)", [order, refund]);
    mayCrash("in-notice"); // Neither Rungs nor DBOS has the result.
  });

  async function refundOrder(order: string): Promise<string> {
    // From the input, since a fork of this workflow has another id and must not refund again.
    const run = `refund-${order}`;
    const refund = await guardedStep("refund", async (key) => {
      const result = await issueRefund({ order, cents: 4000 }, { run, key });
      if (result.status === "executed") mayCrash("after-refund"); // Rungs has the result, and DBOS has not.
      return result;
    });
    if (!refund.done) return `Order ${order} was not refunded. ${refund.why}`;

    const args = { order, refund: refund.value?.id ?? null };
    const notice = await guardedStep("notice", (key) => sendNotice(args, { run, key }));
    return `Order ${order} was refunded. ${notice.done ? "The customer was told." : notice.why}`;
  }
  return DBOS.registerWorkflow(refundOrder, { name: "refundOrder" });
}
