import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Pipe {
  reader: Socket;
  /** A descriptor to give to a child, and then to close. */
  writer: number;
}

/** Node gives a child sockets, on which a script's `> /dev/stderr` fails. These are real pipes. */
export function realPipes(): Pipe[] {
  const folder = mkdtempSync(join(tmpdir(), "rungs-"));
  try {
    const paths = ["out", "err"].map((name) => join(folder, name));
    execFileSync("mkfifo", paths, { stdio: "ignore" });
    return paths.map((path) => {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      return {
        writer: openSync(path, constants.O_WRONLY),
        reader: new Socket({ fd, readable: true, writable: false }),
      };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
