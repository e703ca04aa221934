import { spawn } from "node:child_process";
import { RungsError } from "../../api/errors.js";
import { type RunningServer, startServer } from "../../server/serve.js";
import { DEFAULT_PORT } from "../serving.js";

/** On loopback. With no port asked for, it takes the usual one if that is free. */
export function serveExample(db: string, asked: number | undefined): Promise<RunningServer> {
  const on = (port: number): Promise<RunningServer> =>
    startServer({ db, host: "127.0.0.1", port, log: { level: "error", to: process.stderr } });
  return on(asked ?? DEFAULT_PORT).catch((error: unknown) => {
    const taken = error instanceof RungsError && (error.cause as NodeJS.ErrnoException)?.code === "EADDRINUSE";
    if (taken && asked === undefined) return on(0);
    throw error;
  });
}

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** The address is printed too, so a machine with no browser needs no message. */
export function openInBrowser(address: string): void {
  const [command = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  spawn(command, [...args, address], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
