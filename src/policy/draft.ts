import { RungsError } from "../api/errors.js";
import { guessEffect } from "./guess-effect.js";
import { isName, MAX_NAME_LENGTH } from "./names.js";
import { printable, quoted, shortened } from "./wording.js";

export interface DraftTool {
  name: string;
  description?: string;
  /** Tools that name the same action share it. Default: the tool's name. */
  action?: string;
}

export interface DraftAgent {
  name: string;
  tools: DraftTool[];
}

export const SCHEMA_COMMENT = "# yaml-language-server: $schema=./node_modules/rungs/schema/rungs.schema.json";
const NAME_RULE = `a name has 1 to ${MAX_NAME_LENGTH} characters and no control characters`;

/** A valid, commented rungs.yaml with one action for each tool. */
export function draftPolicy(agents: DraftAgent[]): string {
  const tools = new Map<string, DraftTool[]>();
  for (const agent of agents) {
    tools.set(agent.name, (tools.get(agent.name) ?? []).concat(agent.tools));
  }
  return `${SCHEMA_COMMENT}
#
# Each effect below is a guess from the tool's name. Check every one: a read starts autonomous, so it runs
# with no review, while a reversible or irreversible action starts in shadow, where it does not run at all.
# Then add scope, approve_if, limits and checks where a call can do harm, and run: rungs check rungs.yaml
version: 1
agents:
${[...tools].flatMap(([name, list]) => agentLines(name, list)).join("\n")}
`;
}

function agentLines(name: string, tools: DraftTool[]): string[] {
  const actions = new Map<string, DraftTool[]>();
  const actionOf = new Map<string, string>();
  const notes = new Set<string>();
  for (const tool of tools) {
    const action = tool.action ?? tool.name;
    const taken = actionOf.get(tool.name);
    if (!isName(tool.name) || !isName(action)) {
      notes.add(`    # Left out, and so denied: ${quoted(tool.name)}, because ${NAME_RULE}.`);
    } else if (taken === undefined) {
      actionOf.set(tool.name, action);
      if (!actions.get(action)?.push(tool)) actions.set(action, [tool]);
    } else if (taken !== action) {
      notes.add(`    # Left out: ${quoted(action)}, as ${quoted(taken)} has its tool. Tell them apart with when.`);
    }
  }
  return [
    `  ${agentKey(name)}:`,
    "    # owner: who answers for this agent",
    "    # mode: observe  # records each verdict but enforces only a stop, for an agent that is already at work",
    ...notes,
    "    actions:",
    ...[...actions].flatMap(([action, list]) => actionLines(action, list)).map((line) => `      ${line}`),
  ];
}

function actionLines(action: string, tools: DraftTool[]): string[] {
  const names = tools.map(({ name }) => name);
  const summaries = tools.map(({ description }) => description?.trim().replace(/\s+/g, " ") ?? "").filter(Boolean);
  const exactly = `tool in [${names.map(doubleQuoted).join(", ")}]`;
  return [
    `${scalar(action)}:`,
    // The label keeps a description from being read as a directive to an editor.
    ...summaries.map((summary) => `  # Described as: ${printable(shortened(summary, 95))}`),
    `  tools: [${names.map(scalar).join(", ")}]`,
    ...(names.some((name) => name.includes("*"))
      ? [
          "  # In tools, * stands for any text, so this keeps the action to the exact name.",
          `  when: '${exactly.replaceAll("'", "''")}'`,
        ]
      : []),
    `  effect: ${names.every((name) => guessEffect(name) === "read") ? "read" : "irreversible"}`,
  ];
}

export function agentKey(name: string): string {
  if (!isName(name)) throw new RungsError("invalid_input", `${quoted(name)} cannot name an agent: ${NAME_RULE}.`);
  return scalar(name);
}

function scalar(text: string): string {
  const isPlain = /^[a-z_][\w.-]*$/i.test(text) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(text);
  return isPlain ? text : doubleQuoted(text);
}

/** YAML and CEL read these escapes alike. */
function doubleQuoted(text: string): string {
  return `"${printable(text.replace(/["\\]/g, "\\$&"))}"`;
}

/** A small policy for a support agent, to edit into one's own. */
export function starterPolicy(agent = "support"): string {
  return `${SCHEMA_COMMENT}
#
# Each action earns its own rung: shadow, advisory, assisted, autonomous.
# Put in your own agent and tools, then run: rungs check rungs.yaml
version: 1

bars:
  default:
    success: { advisory: 0.8, assisted: 0.9, autonomous: 0.95 } # the true rate needed to reach each rung
    settle: 24h # how long a mistake takes to surface

agents:
  ${agentKey(agent)}:
    # owner: who answers for this agent
    # mode: observe  # records each verdict but enforces only a stop, for an agent that is already at work
    actions: # the first that matches a call wins, and a call that matches none is denied
      order.lookup:
        tools: [get_*, search_*]
        effect: read # starts autonomous

      email.send:
        tools: [send_email]
        effect: irreversible
        start: advisory # a person answers every call
        limits:
          - { max: 3, per: run }

      refund.issue:
        tools: [issue_refund]
        effect: irreversible # starts in shadow: calls are recorded and do not run
        scope: args.currency == "USD" # anything else is denied, on every rung
        approve_if: args.amount > 100 # waits for a person, even when autonomous
        limits:
          - { sum: args.amount, max: 2000, per: 24h }
        rollback: Reverse the refund in the billing console.
`;
}
