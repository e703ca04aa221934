import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { open } from "../src/index.js";
import { COMMAND } from "./built.js";
import type { Finding } from "./finding.js";
import { median } from "./turns.js";

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const FILESYSTEM = path("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const POLICY = `version: 1
agents:
  bench:
    actions:
      write: { tools: [write_file], effect: reversible, start: autonomous }
`;
const WARM_UP = 300;
const CALLS = 1000;
/** The three take turns in blocks, so that a change in the machine's load falls on all alike. */
const BLOCK = 50;

interface Contender {
  call(args: object): Promise<void>;
  stop(): Promise<unknown>;
}

/** A bare client, since an SDK's own work would only blur the difference. */
async function overStdio(args: string[]): Promise<Contender> {
  const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = once(child, "exit");
  let id = 0;
  const request = async (method: string, params: object): Promise<void> => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    const { value } = await lines.next();
    const { result } = JSON.parse(value ?? "{}");
    if (!result || result.isError) throw new Error(`${method} failed: ${value}`);
  };
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  return {
    call: (given) => request("tools/call", { name: "write_file", arguments: given }),
    stop() {
      child.stdin.end();
      return exited;
    },
  };
}

async function embedded(policy: string, db: string): Promise<Contender> {
  const rungs = await open({ policy, db });
  const agent = rungs.agent("bench");
  return {
    async call(args) {
      const { id } = await agent.decide({ tool: "write_file", args, run: "bench" });
      await agent.reportResult(id, { status: "succeeded", output: { content: "Successfully wrote." } });
    },
    stop: () => rungs.close(),
  };
}

export async function benchMcp(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  const policy = join(folder, "rungs.yaml");
  writeFileSync(policy, POLICY);
  const proxy = [COMMAND, "mcp", "--agent", "bench", "--policy", policy, "--db", join(folder, "proxy.db")];
  const contenders = [
    await overStdio([FILESYSTEM, folder]),
    await overStdio([...proxy, "--", process.execPath, FILESYSTEM, folder]),
    await embedded(policy, join(folder, "embedded.db")),
  ].map((contender) => ({ ...contender, times: [] as number[] }));
  try {
    for (let done = 0; done < WARM_UP + CALLS; done += BLOCK) {
      for (const { call, times } of contenders) {
        for (let number = done; number < done + BLOCK; number++) {
          const started = performance.now();
          await call({ path: join(folder, "note.txt"), content: `Note ${number}` });
          if (number >= WARM_UP) times.push(performance.now() - started);
        }
      }
    }
  } finally {
    await Promise.all(contenders.map(({ stop }) => stop()));
    rmSync(folder, { recursive: true });
  }
  const [direct = 0, proxied = 0, durable = 0] = contenders.map(({ times }) => median(times));
  const ratio = (proxied - direct) / durable;
  return [
    {
      name: "What the MCP proxy adds to a call, against one durable decision and its result",
      measured: `${ratio.toFixed(2)}× (${proxied.toFixed(2)} − ${direct.toFixed(2)} ms, against ${durable.toFixed(2)})`,
      target: "at most 2×",
      met: ratio <= 2,
    },
  ];
}
