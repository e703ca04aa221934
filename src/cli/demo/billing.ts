import type { EmbeddedRungs } from "../../api/embedded.js";
import { BILLING } from "./policy.js";
import type { Shop } from "./shop.js";
import type { Staff } from "./staff.js";
import type { ToolCall } from "./tickets.js";

const NEW_VERSION_ON = 15;
const TOO_MUCH_ON = 24;

/** A second scripted agent, which is only observed: each of its calls runs, whatever the verdict would have been. */
export async function chaseInvoice(rungs: EmbeddedRungs, shop: Shop, staff: Staff, day: number): Promise<void> {
  const version = day < NEW_VERSION_ON ? "v1" : "v2";
  if (day === NEW_VERSION_ON) {
    await rungs.addVersion({ agent: BILLING, version });
    await rungs.retireVersion({ agent: BILLING, version: "v1" });
  }
  const agent = rungs.as({ name: BILLING, role: "agent", agents: [BILLING] }).agent(BILLING, { version });
  const invoice = 7000 + day;
  const { tool, args }: ToolCall =
    day > NEW_VERSION_ON && day % 4 === 0
      ? { tool: "write_off", args: { invoice, amount: day === TOO_MUCH_ON ? 340 : day } }
      : { tool: "send_reminder", args: { invoice, days_overdue: 7 + (day % 5) } };
  const { decision } = await agent.guard(tool, (given: ToolCall["args"]) => shop.perform(tool, given, "agent"))(args);
  await staff.judge(decision.id, day === TOO_MUCH_ON ? "A sum like this is for finance to write off." : null);
}
