import { foldName } from "../../formats/names.js";
import type { ToolCall } from "../../formats/results/trial.js";
import { actionsOf, candidateActions, findAction } from "../../policy/match.js";
import { matchAction } from "../../policy/match-action.js";
import type { ActionPolicy, AgentPolicy } from "../../policy/policy.js";

/** Says which action a call or a typed name belongs to. What the policy does not cover keeps its own name. */
export class ActionNames {
  readonly #spellings = new Map<string, string>();

  constructor(readonly agent: AgentPolicy | null) {
    for (const { name } of agent?.actions ?? []) this.#spellings.set(foldName(name), name);
  }

  policyOf(action: string): ActionPolicy | undefined {
    return this.agent ? findAction(this.agent, action) : undefined;
  }

  /** A call that a `when` turned away, or failed on, is not `matched`, and counts for each action that it might be. */
  ofCall({ tool, args, context }: Pick<ToolCall, "tool" | "args" | "context">): {
    actions: string[];
    matched: boolean;
  } {
    const match = this.agent && matchAction(this.agent, { tool, args, context });
    if (match?.action) return { actions: actionsOf(match).map(({ name }) => name), matched: true };
    const candidates = this.agent ? candidateActions(this.agent, tool) : [];
    if (candidates.length > 0) return { actions: candidates.map(({ name }) => name), matched: false };
    // A tool that only has an action's name must not pass for that action.
    return { actions: [this.policyOf(tool) ? `${tool} (unmatched)` : tool], matched: true };
  }

  /** A table's name for an action, in any letter case, or the name of one of its tools. */
  ofName(typed: string): string[] {
    if (this.policyOf(typed)) return [typed];
    const known = this.#spellings.get(foldName(typed));
    if (known !== undefined) return [known];
    const byTool = this.agent ? candidateActions(this.agent, typed) : [];
    if (byTool.length > 0) return byTool.map(({ name }) => name);
    this.#spellings.set(foldName(typed), typed);
    return [typed];
  }
}
