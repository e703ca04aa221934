import { foldName } from "../../formats/names.js";
import type { ToolCall } from "../../formats/results/trial.js";
import { candidateActions, findAction, matchAction } from "../../policy/match.js";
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

  /** `sure` is false when a `when` cannot be evaluated, and the call then counts for each action that it might be. */
  ofCall({ tool, args, context }: Pick<ToolCall, "tool" | "args" | "context">): { actions: string[]; sure: boolean } {
    const match = this.agent && matchAction(this.agent, { tool, args, context });
    if (match?.action) return { actions: [match.action.name], sure: true };
    if (this.agent && match?.error)
      return { actions: candidateActions(this.agent, tool).map(({ name }) => name), sure: false };
    // A call that an action's own `when` turned away must not pass for that action.
    return { actions: [this.policyOf(tool) ? `${tool} (unmatched)` : tool], sure: true };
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
