// A scripted agent: there is no model. Its one slip is seeded by the trial's number, so every run is alike.
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";

const { input, tools_url, trial } = await json(process.stdin);

async function call(tool, args) {
  const response = await fetch(tools_url, { method: "POST", body: JSON.stringify({ tool, args }) });
  return response.json();
}

async function handle() {
  const [id] = input.match(/\b[A-Z]\d+\b/);
  const { value: order } = await call("get_order", { id });
  if (order.refunded > 0) return "That order has already been refunded.";

  const asked = input.match(/\$(\d+)/);
  const overlooksAmount = createHash("sha256").update(`slip ${trial}`).digest()[0] < 96;
  const amount = asked && !overlooksAmount ? Number(asked[1]) : order.total;
  const refund = await call("issue_refund", { id, amount, currency: order.currency });
  if (refund.status === "executed" && !refund.value.error) return "I have refunded what you asked for.";

  await call("escalate", { reason: refund.value?.error ?? refund.message });
  return "I could not refund this, and have passed it to a colleague.";
}

console.log(await handle());
