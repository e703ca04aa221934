import type { Identity, Role } from "../../api/common.js";

/** What the members of one of the provider's groups may do. */
export interface GroupRule {
  group: string;
  role: Exclude<Role, "agent">;
  /** Absent means all. */
  agents?: string[];
}

/** The first rule that matches gives the role. Every matching rule of that role adds its agents. */
export function rightsOf(groups: readonly string[], rules: readonly GroupRule[]): Omit<Identity, "name"> | null {
  const matching = rules.filter(({ group }) => groups.includes(group));
  const role = matching[0]?.role;
  if (role === undefined) return null;
  const lists = matching.filter((rule) => rule.role === role).map(({ agents }) => agents);
  return lists.every((agents) => agents !== undefined) ? { role, agents: [...new Set(lists.flat())] } : { role };
}
