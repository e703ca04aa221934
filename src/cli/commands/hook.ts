import { existsSync, realpathSync } from "node:fs";
import { Argument, type Command, Option } from "commander";
import type { Host, Scope } from "../../adapters/hook/hosts/host.js";
import { HOSTS } from "../../adapters/hook/hosts/list.js";
import { DEFAULT_TIMEOUT_SECONDS, type HookOptions, isPath, placeOf, secondsOf } from "../../adapters/hook/options.js";
import { messageOf } from "../../api/errors.js";
import { usageError } from "../failure.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, POLICY_FILE, refuseLedgerOptions, repeated } from "../options.js";
import { report, warn } from "../terminal/print.js";

type ScopeOptions = GlobalOptions & { scope: Scope };

export function hook(program: Command): void {
  const command = program.command("hook").description("gate the tool calls of Claude Code, Codex or Gemini CLI");

  const install = withHostAndScope(command.command("install").description("add the hook to a coding agent's settings"));
  withHookOptions(install).action(async (name: string, given: ScopeOptions & HookOptions) => {
    const host = hostNamed(name);
    const policy = given.policy ?? (existsSync(POLICY_FILE) ? POLICY_FILE : undefined);
    const options = { ...given, policy, proxied: given.proxied ?? [], wait: given.wait ?? 0 };
    const installer = await import("../../adapters/hook/install/install.js");
    const change = installer.install(host, given.scope, options, realpathSync(process.argv[1] ?? ""));
    await report(given, change, () =>
      change.changed ? [`Added the hook to ${change.file}.`, host.advice] : [`${change.file} already has this hook.`],
    );
    for (const warning of installer.warningsOf(host, change.file)) warn(given, warning);
    const { db } = placeOf(given, process.env, process.cwd());
    if (db !== undefined && isPath(db)) warn(given, await whyAllIsBlocked(db, given.agent));
  });

  withHostAndScope(command.command("uninstall").description("take the hook out of the settings again")).action(
    async (name: string, options: ScopeOptions) => {
      refuseLedgerOptions(options, "does not go with uninstall, which only edits the settings");
      const { uninstall } = await import("../../adapters/hook/install/install.js");
      const change = uninstall(hostNamed(name), options.scope);
      await report(options, change, () => [
        change.changed ? `Took the hook out of ${change.file}.` : `${change.file} has no hook that Rungs installed.`,
      ]);
    },
  );

  // These are here for their help. main.ts runs them without loading commander.
  for (const { name, title } of HOSTS) {
    withHookOptions(command.command(name).description(`answer one event of ${title}, read from standard input`));
  }
}

/** Only a warning, since the hook may be installed before its policy is applied. */
async function whyAllIsBlocked(db: string, agent: string): Promise<string | null> {
  if (!existsSync(db)) return `There is no ledger at ${db}, so every call is blocked until you run \`rungs apply\`.`;
  return withRungs({ db }, (rungs) => requireInPolicy(rungs, { agent })).then(
    () => null,
    (error: unknown) => `${messageOf(error)} Until that is mended, the hook blocks every call.`,
  );
}

function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (!host) throw usageError(`There is no host ${name}.`);
  return host;
}

function withHostAndScope(command: Command): Command {
  return command
    .addArgument(new Argument("<host>", "the coding agent").choices(HOSTS.map(({ name }) => name)))
    .addOption(
      new Option("--scope <scope>", "whose settings; local is Claude Code's uncommitted file for this project")
        .choices(["project", "local", "user"])
        .default("project"),
    );
}

function withHookOptions(command: Command): Command {
  return command
    .requiredOption("--agent <name>", "the agent in the policy")
    .option("--version <name>", "names the model, prompt and tools")
    .option("--policy <file>", `the policy file to protect; it is not applied (default: ${POLICY_FILE})`)
    .option("--token-file <file>", "with --url, read the agent's token here and not from RUNGS_TOKEN")
    .option("--proxied <server>", "an MCP server that `rungs mcp` already gates; may be repeated", repeated)
    .option("--no-prompt", "never put a hold to the host's own prompt, as when nobody is there")
    .option("--wait <seconds>", "where there is no prompt, wait for an answer", (text) => secondsOf("--wait", text, 0))
    .option(
      "--timeout <seconds>",
      "block the call if the gate has not answered by then",
      (text) => secondsOf("--timeout", text, 0.1),
      DEFAULT_TIMEOUT_SECONDS,
    );
}
