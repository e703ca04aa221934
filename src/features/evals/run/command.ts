import type { ItemCheck } from "../../../api/eval-definitions.js";
import { spawnGroup } from "../../../processes/group.js";
import type { Finding } from "./finding.js";

const KEPT_OUTPUT = 2000;
/** The ledger's own settings, and the keys of judges. */
const WITHHELD = /^(RUNGS_|ANTHROPIC_(API_KEY|AUTH_TOKEN)$|OPENAI_API_KEY$)/i;

/** Runs the program with no shell and the item on its standard input. What it prints is the reason for a fail. */
export function runCommand(
  { command: [program = "", ...args], timeout_ms }: Extract<ItemCheck, { kind: "command" }>,
  input: string,
  signal: AbortSignal | undefined,
): Promise<Finding> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));
  const { child, abandon } = spawnGroup(program, args, { env });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      if (output.length < KEPT_OUTPUT) output += text;
    });
  }
  // It may decide without reading the item.
  child.stdin?.on("error", () => {}).end(`${input}\n`);

  let late = false;
  const timer = setTimeout(() => {
    late = true;
    abandon();
  }, timeout_ms);
  signal?.addEventListener("abort", abandon);
  return new Promise<Finding>((resolve) => {
    child.on("error", ({ message }) => resolve({ passed: null, reason: `its command could not start (${message})` }));
    child.on("close", (code, killer) => {
      if (code === 0 || code === 1) return resolve({ passed: code === 0, reason: (code && output.trim()) || null });
      const how = late ? `took over ${timeout_ms} ms` : killer ? `was killed by ${killer}` : `exited with code ${code}`;
      resolve({ passed: null, reason: `its command ${how}` });
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abandon);
  });
}
