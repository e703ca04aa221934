import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, RungsError } from "../api/errors.js";

/** Returns the address that it took. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch((cause: unknown) => {
    const advice = "Choose another with --port or --host.";
    throw new RungsError("invalid_input", `Cannot listen on ${host}:${port} (${messageOf(cause)}). ${advice}`, {
      cause,
    });
  });
  const { address, family, port: taken } = server.address() as AddressInfo;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${taken}`;
}
