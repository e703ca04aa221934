import { connect } from "node:net";

export const CONNECTIONS = 64;

export interface Target {
  url: string;
  headers?: Record<string, string>;
  /** The next request's body, and text that its reply must hold. */
  next(): { body: string; expected: string };
}

export interface Load {
  seconds: number;
  /** Of each request, in milliseconds. */
  latencies: number[];
}

/**
 * Keeps one request under way on each connection until `enough`. It speaks HTTP itself: a full client would take
 * more of the cores than the faster server does, and so flatter the slower.
 */
export async function drive(target: Target, enough: (sent: number, seconds: number) => boolean): Promise<Load> {
  const { hostname, port, pathname, host } = new URL(target.url);
  const headers = Object.entries({ host, "content-type": "application/json", ...target.headers });
  const head = `POST ${pathname} HTTP/1.1\r\n${headers.map(([name, value]) => `${name}: ${value}\r\n`).join("")}`;
  const start = performance.now();
  const latencies: number[] = [];
  let sent = 0;

  const converse = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: hostname, port: Number(port), noDelay: true }).setEncoding("latin1");
      let [received, expected, sentAt] = ["", "", 0];
      const send = (): void => {
        sentAt = performance.now();
        if (enough(sent++, (sentAt - start) / 1000)) {
          socket.destroy();
          resolve();
          return;
        }
        const request = target.next();
        [received, expected] = ["", request.expected];
        socket.write(`${head}content-length: ${request.body.length}\r\n\r\n${request.body}`);
      };
      socket.on("connect", send).on("error", reject);
      socket.on("end", () => reject(new Error("The server closed a connection.")));
      socket.on("data", (text) => {
        received += text;
        const bodyAt = received.indexOf("\r\n\r\n") + 4;
        if (bodyAt < 4 || received.length < bodyAt + Number(/content-length: (\d+)/i.exec(received)?.[1])) return;
        latencies.push(performance.now() - sentAt);
        if (received.includes(expected)) send();
        else socket.destroy(new Error(`Expected ${expected}, and got ${received}`));
      });
    });
  await Promise.all(Array.from({ length: CONNECTIONS }, converse));
  return { seconds: (performance.now() - start) / 1000, latencies };
}
