import { type Command, InvalidArgumentError, Option } from "commander";
import { identityOf } from "../ledger.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { print } from "../terminal/print.js";

interface Options extends GlobalOptions {
  policy?: string;
  port: number;
  host: string;
  logLevel: string;
  publicUrl?: URL;
}

export function serve(program: Command): void {
  program
    .command("serve")
    .description("offer the gate and the console over HTTP, to agents, reviewers and auditors")
    .option("--policy <file>", "apply this policy first (default: the recorded one holds)")
    .option("--port <number>", "0 takes any that is free", portNumber, 7864)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .addOption(
      new Option("--public-url <url>", "where browsers reach the server, if through a proxy")
        .env("RUNGS_PUBLIC_URL")
        .argParser(baseUrl),
    )
    .addOption(
      new Option("--log-level <level>", "debug logs every request")
        .choices(["debug", "info", "warn", "error"])
        .default("info"),
    )
    .action(async (options: Options) => {
      refuseOptions(options, ["url"], "does not go with serve, which needs the ledger itself");
      const { db, policy, host, port, logLevel, publicUrl } = options;
      // Listened for from the start, and never let go: a second signal must not cut the drain short.
      const signalled = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
      const { startServer } = await import("../../server/serve.js");
      const log = { level: logLevel, to: process.stderr };
      const { url, first_token, close } = await startServer({
        db,
        policy,
        identity: identityOf(options),
        host,
        port,
        log,
        public_url: publicUrl,
      });
      const { servingView } = await import("../views/tokens.js");
      print(
        options.json
          ? [JSON.stringify({ url, token: first_token?.token ?? null })]
          : servingView(url, publicUrl, first_token),
      );
      await signalled;
      await close();
    });
}

/** An empty variable, as a compose file passes one on, is no setting. */
function baseUrl(text: string): URL | undefined {
  if (text === "") return undefined;
  if (!/^https?:\/\/[^?#@]+$/i.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError("Give an address such as https://rungs.example.com, with or without a path.");
  return new URL(text.replace(/\/*$/, "/"));
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}
