import { writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import type { Target } from "../../adapters/mcp/upstream.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { usageError } from "../failure.js";
import { type GlobalOptions, POLICY_FILE, refuseLedgerOptions, repeated } from "../options.js";
import { report } from "../terminal/print.js";
import { shellWord } from "../terminal/words.js";

interface Options extends GlobalOptions {
  from?: string;
  preset?: string;
  fromMcp?: boolean;
  headerEnv?: string[];
  agent?: string;
  output: string;
  force?: boolean;
}

const PIPELINE_STEPS = [
  "Set ANTHROPIC_API_KEY and OPENAI_API_KEY for its judges, and score each batch:",
  "  rungs eval batch items.jsonl --cycle LABEL",
];

export function init(program: Command): void {
  program
    .command("init")
    .description("write a first policy")
    .argument("[server...]", "with --from-mcp: the server's URL, or its command after --")
    .option("--from <file>", "draft it from a list of tools or a history of calls")
    .addOption(
      new Option("--preset <name>", "pipeline, or for a coding agent claude-code, codex or gemini").conflicts("from"),
    )
    .addOption(new Option("--from-mcp", "draft it from the tools of an MCP server").conflicts(["from", "preset"]))
    .option("--header-env <header=variable>", "send that URL this header, from the environment", repeated)
    .option("--agent <name>", "the agent's name")
    .option("--output <file>", "where to write it", POLICY_FILE)
    .option("--force", "overwrite that file")
    .action(async (server: string[], options: Options) => {
      refuseLedgerOptions(options, "does not go with init, which only writes a file");
      await save(await draft(options, await targetOf(server, options)), options);
      const file = options.output === POLICY_FILE ? "" : ` ${shellWord(options.output)}`;
      await report(options, { file: options.output }, () => [
        `Wrote ${options.output}. Read it and make it yours, then:`,
        `  rungs check${file}`,
        `  rungs apply${file}`,
        ...(options.preset === "pipeline" ? PIPELINE_STEPS : []),
      ]);
    });
}

async function targetOf(server: string[], { fromMcp, headerEnv = [] }: Options): Promise<Target | null> {
  const [first] = server;
  if (!fromMcp && first !== undefined) throw usageError("init takes no argument, except the server for --from-mcp.");
  if (fromMcp && first === undefined) throw usageError("Name the MCP server: its URL, or its command after --.");
  if (first !== undefined && server.length === 1 && /^https?:\/\//i.test(first)) {
    const { headersFromEnv } = await import("../../adapters/mcp/open-upstream.js");
    return { url: first, headers: headersFromEnv(headerEnv, process.env) };
  }
  if (headerEnv.length > 0) throw usageError("--header-env needs --from-mcp with a URL.");
  return fromMcp ? { command: server } : null;
}

async function draft({ from, preset, agent }: Options, server: Target | null): Promise<string> {
  if (preset !== undefined) return (await import("../../policy/presets/preset.js")).presetPolicy(preset, agent);
  const { draftPolicy, starterPolicy } = await import("../../policy/draft.js");
  if (server) {
    const { listTools } = await import("../../adapters/mcp/list-tools.js");
    return draftPolicy([{ name: agent ?? "agent", tools: await listTools(server) }]);
  }
  if (from === undefined) return starterPolicy(agent);
  const { readTools } = await import("../../formats/tools.js");
  const found = await readTools(from);
  const named = found.map(({ name, tools }) => ({ name: name ?? agent ?? "agent", tools }));
  const chosen = named.filter(({ name }) => agent === undefined || name === agent);
  if (chosen.length > 0) return draftPolicy(chosen);
  throw usageError(`${from} has no agent "${agent}". It has: ${named.map(({ name }) => name).join(", ")}.`);
}

async function save(text: string, { output, force }: Options): Promise<void> {
  try {
    await writeFile(output, text, { flag: force ? "w" : "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST")
      throw usageError(`Cannot write ${output}: ${messageOf(error)}`);
    throw new RungsError("conflict", `${output} exists. Use --force to overwrite it, or --output to write elsewhere.`);
  }
}
