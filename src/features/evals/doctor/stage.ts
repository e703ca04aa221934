import { spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { type Pipe, realPipes } from "./pipes.js";

const KEPT_BYTES = 256 * 1024;
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface StageEnd {
  /** As a shell would report it. */
  code: number;
  /** Completes "The stage ...". */
  how: string;
  /** Someone signalled it through us, or stopped reading its output. */
  interrupted: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a command as if nothing stood between it and its caller, and keeps the end of what it printed. */
export async function runStage([program = "", ...args]: readonly string[]): Promise<StageEnd> {
  const [out, err] = pipesIfPossible();
  const child = spawn(program, args, { stdio: ["inherit", out?.writer ?? "pipe", err?.writer ?? "pipe"] });
  for (const pipe of [out, err]) if (pipe) closeSync(pipe.writer);
  const readers = [out?.reader ?? child.stdout, err?.reader ?? child.stderr] as [Readable, Readable];
  const drained = Promise.allSettled(readers.map((reader) => finished(reader, { writable: false })));
  let interrupted = false;
  const letGo = (): void => {
    // What the stage left running could hold its pipes open for ever.
    if (interrupted && (child.exitCode ?? child.signalCode) !== null)
      setTimeout(() => readers.map((reader) => reader.destroy()), 1000).unref();
  };
  const passOn = (signal: NodeJS.Signals): void => {
    interrupted = true;
    child.kill(signal);
    letGo();
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  child.on("exit", letGo);
  const relay = (from: Readable, to: Writable): (() => string) => {
    to.on("error", () => {
      interrupted = true;
      from.destroy();
    });
    from.pipe(to, { end: false });
    return keepEnd(from);
  };
  const [stdout, stderr] = [relay(readers[0], process.stdout), relay(readers[1], process.stderr)];

  const ended = await new Promise<Pick<StageEnd, "code" | "how">>((settle) => {
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (child.pid === undefined) settle({ code: code === "ENOENT" ? 127 : 126, how: `could not start (${code})` });
    });
    child.on("exit", (code, signal) => {
      if (signal) settle({ code: 128 + constants.signals[signal], how: `was killed by ${signal}` });
      else settle({ code: code ?? 1, how: `exited with code ${code}` });
    });
  });
  await drained;
  for (const signal of PASSED_ON) process.off(signal, passOn);
  return { ...ended, interrupted, stdout: stdout(), stderr: stderr() };
}

/** The stage must run even where there is no `mkfifo`, or no disk to write to. */
function pipesIfPossible(): Pipe[] {
  try {
    return realPipes();
  } catch {
    return [];
  }
}

function keepEnd(stream: Readable): () => string {
  let chunks: Buffer[] = [];
  let size = 0;
  let cut = false;
  stream.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= 2 * KEPT_BYTES) return;
    chunks = [Buffer.concat(chunks).subarray(-KEPT_BYTES)];
    [size, cut] = [KEPT_BYTES, true];
  });
  // The word that the cut fell in may be half a secret.
  return () =>
    cut
      ? Buffer.concat(chunks)
          .toString()
          .replace(/^\S{1,8192}/, "")
      : Buffer.concat(chunks).toString();
}
