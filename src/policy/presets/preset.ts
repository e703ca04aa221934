import { RungsError } from "../../api/errors.js";
import { agentKey, SCHEMA_COMMENT } from "../draft.js";
import { alternatives, didYouMean, quoted } from "../wording.js";
import { GIT_HEAD, items, OF_RUNGS, RUN_BY_OTHERS, SECRETS } from "./guarded-files.js";
import { HOSTS, type Host, type HostTools } from "./hosts.js";
import { pipelinePolicy } from "./pipeline.js";
import { shellActions } from "./shell-actions.js";

/** A policy for a batch pipeline, or a coding agent behind `rungs hook`. The agent has the preset's name by default. */
export function presetPolicy(name: string, agent = name): string {
  if (name === "pipeline") return pipelinePolicy(agent);
  const names = [...Object.keys(HOSTS), "pipeline"];
  if (!names.includes(name)) {
    const fix = didYouMean(name, names) ?? `Choose ${alternatives(names)}.`;
    throw new RungsError("invalid_input", `There is no preset ${quoted(name)}. ${fix}`);
  }
  const tools: HostTools = HOSTS[name as Host];
  return `${SCHEMA_COMMENT}
#
# Reading inside the project is free from the start. An action marked "earned" asks until you have approved it about
# 20 times, and is free from the next turn. One marked "asked" always asks, and so does whatever no action names.
version: 1

bars:
  default:
    success: 0.8
    unit: decision
    cycles: 0
    settle: 0s
    min_review: 0s
    coverage: 0 # nobody is expected to audit

agents:
  ${agentKey(agent)}:
    unmatched: hold
    inferred_reviews: true # your answers at the agent's own prompt are the evidence
    denials_in_a_row: 10 # an agent that looks around may try several protected files at once
    actions:
${fileActions(tools)}${shellActions(list(tools.shell))}`;
}

function list(...tools: string[][]): string {
  return `[${tools.flat().join(", ")}]`;
}

function fileActions({ read, search, edit, session, web_search, web_fetch, mcp }: HostTools): string {
  return `      rungs.files: # Rungs itself, its ledger, this policy and the hook settings
        <<: &denied { effect: irreversible, start: advisory, ceiling: advisory, scope: "false" }
        tools: ${list(read, search, edit, mcp)}
        paths:
          ${items(OF_RUNGS)}
          - "!**/.claude/plans/*.md|**/.claude/projects/**|**/.gemini/tmp/**" # the agent's own notes

      files.secrets:
        <<: &asked { effect: irreversible, start: advisory, ceiling: advisory, result_timeout: 12h }
        tools: ${list(read, search, edit)}
        paths:
          ${items(SECRETS)}
          - "/proc/*"
          - "!**/.env.example"

      files.read_elsewhere:
        <<: &earned
          effect: reversible
          start: advisory
          skip: [assisted]
          promotion: auto
          audit: 0
          idempotent: true
          result_timeout: 12h
        tools: ${list(read)}
        paths: ["<outside>"]
        effect: read

      files.elsewhere:
        <<: *asked
        tools: ${list(search, edit)}
        paths: ["<outside>"]

      files.executable: # other programs run what these hold
        <<: *asked
        tools: ${list(edit)}
        paths: ["${RUN_BY_OTHERS}", "${GIT_HEAD}"]

      files.read:
        <<: &free { effect: read, result_timeout: 12h }
        tools: ${list(read)}
        paths: ["*"] # a call that names no file is held

      files.search:
        <<: *free
        tools: ${list(search)}

      files.edit:
        <<: *earned
        tools: ${list(edit)}
        paths: ["*"]

      session:
        <<: *free
        tools: ${list(session)}

      web.search:
        <<: *earned
        tools: ${list(web_search)}
        effect: read
${web_fetch.length > 0 ? fetchAction(web_fetch) : ""}
      mcp.call: # to let a server's harmless tools earn their freedom, name them in an action above this one
        <<: *asked
        tools: ${list(mcp)}
`;
}

function fetchAction(tools: string[]): string {
  return `
      web.fetch: # an address can carry data out
        <<: *asked
        tools: ${list(tools)}
`;
}
