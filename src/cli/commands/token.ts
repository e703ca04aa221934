import { type Command, Option } from "commander";
import { ROLES, type Role } from "../../api/common.js";
import { hasCode, usageError } from "../failure.js";
import { requireInPolicy } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, repeated } from "../options.js";
import { readPages } from "../pages.js";
import { print, report } from "../terminal/print.js";

interface CreateOptions extends GlobalOptions {
  role: Role;
  name: string;
  agent?: string[];
  expires?: string;
}

const views = (): Promise<typeof import("../views/tokens.js")> => import("../views/tokens.js");

export function token(program: Command): void {
  const group = program.command("token").description("make, list and revoke the tokens that a server accepts");

  group
    .command("create")
    .description("make a token, and show its secret once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .requiredOption("--name <name>", "who holds it, for the record")
    .option("--agent <agent>", "limit it to this agent; may be repeated", repeated)
    .option("--expires <duration>", "such as 12h or 30d, or never (default: 90d)")
    .action(async (options: CreateOptions) => {
      const { role, name, agent: agents } = options;
      if (role === "agent" && agents?.length !== 1) throw usageError("An agent's token needs exactly one --agent.");
      const input = { role, name, agents, expires_in: await secondsOf(options.expires) };
      const made = await withRungs({ ...options, create: true }, async (rungs) => {
        const token = await rungs.createToken(input);
        for (const agent of agents ?? []) await requireInPolicy(rungs, { agent }).catch(warnOfUnknown);
        return token;
      });
      await report(options, made, async () => (await views()).newTokenView(made));
    });

  group
    .command("list")
    .description("list the tokens, without their secrets")
    .action(async (options: GlobalOptions) => {
      const page = await withRungs(options, (rungs) => readPages(rungs.listTokens));
      await report(options, page, async () => (await views()).tokensView(page.items));
    });

  group
    .command("revoke")
    .description("refuse a token from the next request on, on every server")
    .argument("<id>", "as `rungs token list` gives it")
    .addOption(reasonOption())
    .action(async (id: string, options: GlobalOptions & { reason?: string }) => {
      const revoked = await withRungs(options, (rungs) => rungs.revokeToken(id, { reason: options.reason }));
      await report(options, revoked, () => [`Revoked the ${revoked.role} token of ${revoked.name}.`]);
    });

  group
    .command("whoami")
    .description("say who you are acting as")
    .action(async (options: GlobalOptions) => {
      const identity = await withRungs(options, (rungs) => rungs.getIdentity());
      const { name, role, agents } = identity;
      await report(options, identity, () => [`${name}, as ${role}, for ${agents?.join(", ") ?? "every agent"}.`]);
    });
}

/** Not refused, since a token may be made before the policy that has its agent. */
function warnOfUnknown(error: unknown): void {
  if (hasCode(error, "not_found")) print([`warning: ${error.message}`], process.stderr);
}

async function secondsOf(text: string | undefined): Promise<number | null | undefined> {
  if (text === undefined) return undefined;
  if (text.toLowerCase() === "never") return null;
  const ms = (await import("../../policy/duration.js")).parseDuration(text);
  if (ms === undefined) throw usageError("--expires must be a duration such as 12h or 30d, or never.");
  return ms / 1000;
}
