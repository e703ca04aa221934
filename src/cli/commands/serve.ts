import { type Command, Option } from "commander";
import type { BrowserFlags } from "../../server/browser/settings.js";
import { identityOf } from "../ledger.js";
import { portNumber } from "../number-options.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { DEFAULT_PORT, stopSignal } from "../serving.js";
import { print } from "../terminal/print.js";

interface Options extends GlobalOptions, BrowserFlags {
  policy?: string;
  port: number;
  host: string;
  logLevel: string;
}

const BROWSER_FLAGS = {
  "--public-url <url>": "where browsers reach the server, if through a proxy",
  "--session-lifetime <duration>": "how long a sign-in lasts (default: 12h)",
  "--oidc-issuer <url>": "let people sign in at this OpenID provider",
  "--oidc-client-id <id>": "its secret goes in RUNGS_OIDC_CLIENT_SECRET",
  "--oidc-roles <rules>": 'such as "ops=admin; care=reviewer:support"',
  "--oidc-scopes <scopes>": 'asked for besides openid (default: "email profile")',
  "--oidc-groups-claim <claim>": "where a person's groups are (default: groups)",
  "--oidc-name-claim <claim>": "one that users cannot edit (default: email, if verified)",
};

export function serve(program: Command): void {
  const command = program
    .command("serve")
    .description("offer the gate and the console over HTTP, to agents, reviewers and auditors")
    .option("--policy <file>", "apply this policy first (default: the recorded one holds)")
    .option("--port <number>", "0 takes any that is free", portNumber, DEFAULT_PORT)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .addOption(
      new Option("--log-level <level>", "debug logs every request")
        .choices(["debug", "info", "warn", "error"])
        .default("info"),
    )
    .action(run);
  for (const [flags, description] of Object.entries(BROWSER_FLAGS)) {
    const option = new Option(flags, description);
    command.addOption(option.env(`RUNGS_${option.name().toUpperCase().replaceAll("-", "_")}`));
  }
}

async function run(options: Options): Promise<void> {
  refuseOptions(options, ["url"], "does not go with serve, which needs the ledger itself");
  const { db, policy, host, port, logLevel } = options;
  const stopped = stopSignal();
  const { browserSettings } = await import("../../server/browser/settings.js");
  const browsers = browserSettings(options, process.env.RUNGS_OIDC_CLIENT_SECRET);
  const { startServer } = await import("../../server/serve.js");
  const log = { level: logLevel, to: process.stderr };
  const identity = identityOf(options);
  const { url, first_token, close } = await startServer({
    db,
    policy,
    identity,
    host,
    port,
    log,
    environment: process.env,
    ...browsers,
  });
  const { servingView } = await import("../views/tokens.js");
  print(
    options.json
      ? [JSON.stringify({ url, token: first_token?.token ?? null })]
      : servingView(url, browsers.public_url, first_token),
  );
  await stopped;
  await close();
}
