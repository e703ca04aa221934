import type { Command } from "commander";
import { withRungs } from "../ledger.js";
import { portNumber } from "../number-options.js";
import type { GlobalOptions } from "../options.js";
import { stopSignal } from "../serving.js";
import { print } from "../terminal/print.js";

const MAX_FILE_BYTES = 1024 * 1024;

interface Options extends GlobalOptions {
  agent: string;
  version?: string;
  port: number;
  host: string;
}

export function gateway(program: Command): void {
  program
    .command("gateway")
    .description("hold the secrets of REST APIs, and add one only to a call that the gate releases")
    .argument("[file]", "the upstreams and their routes", "gateway.yaml")
    .requiredOption("--agent <name>", "whose calls these are")
    .option("--version <name>", "the agent's version")
    .option("--port <number>", "0 takes any that is free", portNumber, 7866)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .action(async (file: string, options: Options) => {
      const stopped = stopSignal();
      const { readWhole } = await import("../../formats/lines.js");
      const text = await readWhole(file, MAX_FILE_BYTES, "Check the path.");
      const { parseGatewayConfig } = await import("../../adapters/gateway/config.js");
      const { startGateway } = await import("../../adapters/gateway/gateway.js");
      const config = parseGatewayConfig(text, file, process.env);
      await withRungs(options, async (rungs) => {
        const agent = rungs.agent(options.agent, { version: options.version });
        const warn = (message: string): void => print([`warning: ${message}`], process.stderr);
        const { url, close } = await startGateway({ agent, config, host: options.host, port: options.port, warn });
        const addresses = [...config.upstreams.values()].map(
          ({ name, url: upstream }) => `  ${url}/${name}  for  ${upstream}`,
        );
        print(options.json ? [JSON.stringify({ url })] : ["The gateway is listening. Give the agent:", ...addresses]);
        await stopped;
        await close();
      });
    });
}
