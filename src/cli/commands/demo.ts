import type { Command } from "commander";
import { messageOf } from "../../api/errors.js";
import type { Example } from "../demo/simulate.js";
import { CHECK_FAILED } from "../failure.js";
import { portNumber } from "../number-options.js";
import { type GlobalOptions, refuseOptions } from "../options.js";
import { DEFAULT_PORT, stopSignal } from "../serving.js";
import { print, report, warn } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";

const TICKET_EVERY_MS = 6000;

interface Options extends GlobalOptions {
  port?: number;
  console: boolean;
  open: boolean;
}

export function demo(program: Command): void {
  program
    .command("demo")
    .description("watch a scripted agent earn a rung and lose it, then review its calls in the console")
    .option("--port <number>", `for the console (default: ${DEFAULT_PORT}, or any that is free)`, portNumber)
    .option("--no-open", "do not open a browser")
    .option("--no-console", "tell the story at more length, and exit")
    .addHelpText("after", "\nThe demo always writes a new ledger: --db, else .rungs/demo.db, demo-2.db, ...")
    .action(async (options: Options) => {
      refuseOptions(options, ["by"], "does not apply: the demo's people are simulated");
      refuseOptions(options, ["url"], "does not go with the demo, which writes a ledger of its own");
      const serves = options.console && !options.json;
      if (!serves) refuseOptions(options, ["port"], "does not go with --no-console or --json, which serve nothing");
      const { claimLedgerFile } = await import("../demo/ledger-file.js");
      const { openExample } = await import("../demo/simulate.js");
      const db = await claimLedgerFile(options.db);
      const example = await withProgress("Simulating", (onProgress) => openExample(db, Date.now(), { onProgress }));
      if (!example.story.verification.ok) process.exitCode = CHECK_FAILED;
      await (serves ? showInConsole : tell)(example, db, options).finally(example.close);
    });
}

async function tell({ story }: Example, db: string, options: Options): Promise<void> {
  const { demoView } = await import("../views/demo.js");
  // Whoever runs `npm start` has a clone, and no `rungs` on the path.
  const command = process.env.npm_lifecycle_event === "start" ? "node dist/rungs.js" : "rungs";
  await report(options, { db, ...story }, () => demoView(story, db, command));
}

async function showInConsole({ story, keepWorking }: Example, db: string, options: Options): Promise<void> {
  const { openInBrowser, serveExample } = await import("../demo/console.js");
  const { demoConsoleView } = await import("../views/demo.js");
  const { signInLink } = await import("../views/tokens.js");
  const stopped = stopSignal();
  const { url, first_token, close } = await serveExample(db, options.port);
  const address = first_token ? signInLink(`${url}/`, first_token.token) : url;
  print(demoConsoleView(story, db, address));
  if (options.open && process.stdout.isTTY) openInBrowser(address);

  const stopping = new AbortController();
  const onError = (error: unknown): void => warn(options, `The scripted agent gave up a ticket. ${messageOf(error)}`);
  const working = keepWorking({ every_ms: TICKET_EVERY_MS, signal: stopping.signal, onError });
  await stopped;
  stopping.abort();
  await Promise.all([working, close()]);
}
