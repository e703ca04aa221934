import { currentPolicy } from "../../core/policies/current.js";
import type { NotifyTarget, SlackChannel } from "../../policy/policy.js";
import type { View } from "../../store/transaction.js";
import type { OutboxRow } from "./tables.js";

export type SlackTarget = NotifyTarget & { slack: SlackChannel };

export async function targetsOf(view: View): Promise<NotifyTarget[]> {
  return (await currentPolicy(view))?.policy.notify ?? [];
}

export function isSlack(target: NotifyTarget): target is SlackTarget {
  return "slack" in target;
}

export function covers({ agents }: NotifyTarget, agent: string | null): boolean {
  return agents === null || (agent !== null && agents.includes(agent));
}

export function wants(target: NotifyTarget, { type, agent }: Pick<OutboxRow, "type" | "agent">): boolean {
  return type === "notify.test" || (target.events.includes(type) && covers(target, agent));
}
