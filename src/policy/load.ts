import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { messageOf, RungsError } from "../api/errors.js";
import type { Policy } from "./policy.js";
import { Problems } from "./problems.js";
import { readAgent } from "./read-agent.js";
import { readBars } from "./read-bars.js";
import { readBoard } from "./read-board.js";
import { readEvals } from "./read-evals.js";
import { readNotify } from "./read-notify.js";
import { layout } from "./schema.js";
import { Section } from "./section.js";
import { printable } from "./wording.js";
import { MAX_BYTES, TOO_LARGE } from "./yaml-syntax.js";
import { readTree } from "./yaml-tree.js";

/** Throws `invalid_policy`, with every fault of the file in `problems`. */
export function parsePolicy(text: string, file = "rungs.yaml"): Policy {
  const problems = new Problems(file);
  const node = readTree(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"), problems);
  const top = new Section(layout().file, { node, offset: node.offset }, "the policy", problems);
  top.written("version");
  const bars = readBars(top);
  const agents = top.named("agents").map((entry) => readAgent(entry, bars, problems));
  const retention_ms = top.get("retention");
  const notify = readNotify(top, agents);
  const board = readBoard(top);
  const evals = readEvals(top, agents);
  problems.throwIfAny();
  return { agents, ...(retention_ms && { retention_ms }), ...(notify.length > 0 && { notify }), ...board, ...evals };
}

export async function readPolicy(path: string): Promise<{ text: string; file: string; policy: Policy }> {
  const { text, file, parse } = await readPolicyFile(path);
  return { text, file, policy: parse() };
}

/** Parsed only if that is asked for, and once, since thousands of actions take seconds. */
export interface PolicyFile {
  text: string;
  file: string;
  parse(): Policy;
}

export async function readPolicyFile(path: string): Promise<PolicyFile> {
  const text = decode(await readBytes(path), path);
  let policy: Policy | undefined;
  return { text, file: path, parse: () => (policy ??= parsePolicy(text, path)) };
}

/** Reads at most one byte past the limit, whatever the path leads to. */
async function readBytes(path: string): Promise<Buffer> {
  try {
    return await buffer(createReadStream(path, { end: MAX_BYTES }));
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    const message = missing ? "The policy file does not exist" : `The policy file cannot be read (${messageOf(cause)})`;
    const fix = missing ? "Check the path, or create one with `rungs init`." : "Give the path of a readable YAML file.";
    const problems = [{ file: path, message, fix }];
    throw new RungsError("invalid_policy", printable(`${path}: ${message}. ${fix}`), { cause, problems });
  }
}

function decode(bytes: Buffer, path: string): string {
  if (bytes.length > MAX_BYTES) new Problems(path).stop(0, TOO_LARGE);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new Problems(path).stop(0, { message: "The file is not UTF-8 text", fix: "Save it as UTF-8." });
  }
}
