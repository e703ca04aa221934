import type { Readable } from "node:stream";
import type { JsonObject } from "../../api/common.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { isJsonObject } from "../../api/json.js";
import { showUnseen } from "../../api/unseen.js";
import { answer } from "./answer.js";
import { parseJson } from "./files.js";
import type { HookEvent, Host, Reply } from "./hosts/host.js";
import { HOSTS } from "./hosts/list.js";
import { kindOf } from "./hosts/payload.js";
import { DEFAULT_TIMEOUT_SECONDS, type HookOptions, hostNamedIn, readOptions } from "./options.js";
import { settingOf } from "./setting.js";

export { notes } from "./notes.js";

const MAX_INPUT_BYTES = 32 * 1024 * 1024;
const BLOCK = 2;
const WARN = 1;

type Input = Readable & { isTTY?: boolean };

export interface Ending {
  code: number;
  stdout: string;
  stderr: string;
  /** Names the code that ran, if all went well. */
  path?: string;
}

/** How far the hook has come, which says what form a failure must take. */
interface Progress {
  host?: Host;
  kind?: HookEvent["kind"];
}

/** Reads one event, and always comes to an ending in time. `fault` rejects if the process itself is in trouble. */
export async function runHook(args: string[], program: string, input: Input, fault?: Promise<never>): Promise<Ending> {
  const progress: Progress = {};
  let deadline: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Ending>((resolve, reject) => {
      fault?.catch(reject);
      progress.host = HOSTS.find(({ name }) => name === hostNamedIn(args));
      const options = optionsOrFault(args);
      const seconds = options instanceof Error ? DEFAULT_TIMEOUT_SECONDS : options.timeout + options.wait;
      const late = `There was no answer in ${seconds} seconds. The ledger may be locked, or the server slow.`;
      deadline = setTimeout(() => reject(options instanceof Error ? options : new Error(late)), seconds * 1000);
      handle(options, program, input, progress).then(resolve, reject);
    });
  } catch (error) {
    return failure(error, progress);
  } finally {
    clearTimeout(deadline);
  }
}

function optionsOrFault(args: string[]): HookOptions | Error {
  try {
    return readOptions(args);
  } catch (error) {
    return error as Error;
  }
}

async function handle(
  options: HookOptions | Error,
  program: string,
  input: Input,
  progress: Progress,
): Promise<Ending> {
  const { host } = progress;
  if (!host) throw new Error(`Name the host: ${HOSTS.map(({ name }) => name).join(", ")}.`);
  // A mistake in the options waits for the event, since some events must not be blocked.
  const payload = await readPayload(input).catch((error) => Promise.reject(options instanceof Error ? options : error));
  progress.kind = kindOf(host, payload);
  if (options instanceof Error) throw options;
  const event = host.read(payload);
  const setting = settingOf(host, options, program, event.cwd);
  const reply = await answer(setting, event, payload);
  const path = [setting.place.url ? "server" : "ledger", event.kind, reply.kind, "tool" in event && event.tool].join();
  return { ...endingOf(host, reply), path };
}

function readPayload(input: Input): Promise<JsonObject> {
  return new Promise((resolve, reject) => {
    if (input.isTTY) throw new Error("A coding agent runs this command, and gives it an event as JSON.");
    const chunks: Buffer[] = [];
    let size = 0;
    // What is over the limit is still taken, since a host may count a broken pipe as a hook that failed open.
    input.on("error", reject).on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_INPUT_BYTES) chunks.push(chunk);
    });
    input.on("end", () => {
      if (size > MAX_INPUT_BYTES) return reject(new RungsError("too_large", "The hook's input is over 32 MiB."));
      const payload = parseJson(Buffer.concat(chunks).toString());
      if (isJsonObject(payload)) resolve(payload);
      else reject(new RungsError("invalid_input", "The hook's input is not a JSON object."));
    });
  });
}

/** A denial is both JSON and an exit code, so that a stray line from a shell's profile cannot undo it. */
function endingOf(host: Host | undefined, given: Reply): Ending {
  const reply = given.kind === "abstain" ? given : { ...given, message: printable(given.message) };
  const output = host?.write(reply);
  const stdout = output ? `${JSON.stringify(output)}\n` : "";
  return reply.kind === "deny"
    ? { code: BLOCK, stdout, stderr: `${reply.message}\n` }
    : { code: 0, stdout, stderr: "" };
}

function failure(error: unknown, { host, kind = "before" }: Progress): Ending {
  const why = messageOf(error);
  if (kind === "before") {
    return endingOf(host, { kind: "deny", message: `Rungs could not decide, so the tool did NOT run. ${why}` });
  }
  // At the end of a turn, a block would send the agent back to work, and fail again, without end.
  const [code, what] =
    kind === "after"
      ? [BLOCK, "The tool ran, but Rungs could not record it"]
      : [WARN, "Rungs could not close the turn"];
  return { code, stdout: "", stderr: `${what}. ${printable(why)}\n` };
}

function printable(text: string): string {
  return showUnseen(text, { "\n": " " });
}
