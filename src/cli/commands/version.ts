import type { Command } from "commander";
import { unseenVersion } from "../known-names.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption } from "../options.js";
import { report, warn } from "../terminal/print.js";

interface Options extends GlobalOptions {
  reason?: string;
}

export function version(program: Command): void {
  const group = program.command("version").description("register, retire and list the versions of an agent");

  group
    .command("add")
    .description("register a version, so that it is tested on its own evidence")
    .argument("<agent>", "as the policy names it")
    .argument("<version>", "the name that its calls give")
    .addOption(reasonOption())
    .action(async (agent: string, version: string, options: Options) => {
      const added = await withRungs(options, (rungs) => rungs.addVersion({ agent, version, reason: options.reason }));
      await report(options, added, () => [`Registered version ${version} of ${agent}.`]);
    });

  group
    .command("retire")
    .description("deny every further call of a version")
    .argument("<agent>", "as the policy names it")
    .argument("<version>", "the name that its calls give")
    .addOption(reasonOption())
    .action(async (agent: string, version: string, options: Options) => {
      const input = { agent, version, reason: options.reason };
      const { unseen, retired } = await withRungs(options, async (rungs) => ({
        unseen: await unseenVersion(rungs, agent, version),
        retired: await rungs.retireVersion(input),
      }));
      await report(options, retired, () => [`Retired version ${version} of ${agent}. Its calls are now denied.`]);
      warn(options, unseen);
    });

  group
    .command("list")
    .description("list the versions")
    .argument("[agent]", "only this agent's")
    .action(async (agent: string | undefined, options: GlobalOptions) => {
      const page = await withRungs(options, (rungs) => rungs.listVersions({ agent }));
      const { versionsView } = await import("../views/versions.js");
      await report(options, page, () => versionsView(page.items));
    });
}
