import type { Readable, Writable } from "node:stream";
import { RungsError } from "../../api/errors.js";
import { errorFrame, type Frame, MAX_CLIENT_BYTES, MAX_UPSTREAM_BYTES, ProtocolFault } from "./frames.js";
import type { ProxySettings } from "./gated-call.js";
import type { Handover } from "./handover.js";
import { lineSplitter } from "./lines.js";
import { openUpstream } from "./open-upstream.js";
import { readFrame, tooLarge } from "./read-frame.js";
import { Relay } from "./relay.js";
import { SessionRun } from "./session-run.js";
import { type Target, untilAborted, within } from "./upstream.js";

/** How long running tools have to finish, after the input ends and after a signal. Clients kill soon after a signal. */
const AFTER_INPUT_MS = 30_000;
const AFTER_SIGNAL_MS = 500;

export interface StdioOptions {
  input: Readable;
  output: Writable;
  stopped: Promise<unknown>;
  handover: Handover;
}

/** Serves one client until it leaves. Throws if the upstream ends first, or the client stops reading. */
export async function proxyStdio(settings: ProxySettings, target: Target, options: StdioOptions): Promise<void> {
  const { input, output, stopped, handover } = options;
  const upstream = openUpstream(target, settings.log);
  const relay = new Relay(settings, upstream, new SessionRun(handover));
  const deaf = new Promise((resolve) => output.on("error", resolve));
  const clogged = new AbortController();
  const caller = {
    onFrame({ text }: Frame): void {
      if (output.writableLength > MAX_UPSTREAM_BYTES) clogged.abort();
      if (text !== "" && output.writable && !clogged.signal.aborted) output.write(`${text}\n`);
    },
  };
  const feed = lineSplitter(MAX_CLIENT_BYTES, (line) => {
    try {
      if (line === null) throw tooLarge();
      if (line.some((byte) => byte > 32)) void relay.handle(readFrame(line), caller);
    } catch (error) {
      if (!(error instanceof ProtocolFault)) throw error;
      caller.onFrame(errorFrame(error));
    }
  });
  void relay.listen(caller);
  const silent = new Promise<void>((resolve) => {
    input.on("data", feed).on("error", () => resolve());
    input.on("end", () => resolve(feed(Buffer.from("\n"))));
  });

  const unread = untilAborted(clogged.signal).then(() => "The MCP client is not reading, and is 64 MiB behind.");
  const failure = await Promise.race([upstream.ended, unread, Promise.race([silent, deaf, stopped]).then(() => null)]);
  input.destroy();
  const drained = relay.drain();
  await within(AFTER_INPUT_MS, Promise.race([drained, stopped]));
  await within(AFTER_SIGNAL_MS, drained);
  await relay.close();
  if (failure !== null) throw new RungsError("unreachable", failure);
}
