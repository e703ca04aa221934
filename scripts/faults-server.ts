import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../dist/rungs.js", import.meta.url));

export interface ServerProcess {
  url: string;
  /** The admin's, on a ledger's first start. */
  token: string | null;
  /** Its standard error so far. */
  log(): string;
  /** Resolves with the exit code, which is null if the signal killed it. */
  end(signal: NodeJS.Signals): Promise<number | null>;
}

/** The built `rungs serve`, in a process of its own. It resolves once that is listening. */
export async function spawnServer(db: string, ...flags: string[]): Promise<ServerProcess> {
  const child = spawn(process.execPath, [COMMAND, "serve", "--json", "--db", db, "--port", "0", ...flags]);
  const kill = (): void => void child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = once(child, "close").finally(() => process.off("exit", kill));
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log += text;
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  if (typeof line !== "string") throw new Error(`The server did not start: ${log}`);
  return {
    ...JSON.parse(line),
    log: () => log,
    async end(signal) {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
