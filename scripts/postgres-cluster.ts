import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { installFromDebian, isRoot } from "./debian.js";

/** A throwaway PostgreSQL on loopback, for tests and benchmarks. */

export const HOW_TO_GET_POSTGRES =
  "PostgreSQL's server programs were not found. Install them (Debian: `apt-get install postgresql`; conda-forge: " +
  "`postgresql`) so that `initdb` is on the PATH, or set RUNGS_TEST_POSTGRES to the URL of a database that may be written.";

const DEBIAN = "/usr/lib/postgresql";

export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "pg_ctl")));
}

export function findOrInstallPostgres(): string | undefined {
  if (!findPostgres()) installFromDebian("postgresql");
  return findPostgres();
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export interface Cluster {
  url: string;
  start(): void;
  /** `immediate` is a crash: the next start recovers from the write-ahead log. */
  stop(mode: "fast" | "immediate"): void;
  remove(): void;
}

/** `settings` are PostgreSQL's own, such as `{ fsync: "off" }`. */
export async function startCluster(programs: string, settings: Record<string, string> = {}): Promise<Cluster> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-postgres-"));
  // PostgreSQL refuses to run as root.
  const nobody = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = isRoot ? { uid: nobody("-u"), gid: nobody("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (program: string, ...args: string[]): void =>
    void execFileSync(join(programs, program), ["-D", join(folder, "data"), ...args], {
      ...user,
      cwd: folder,
      stdio: "pipe",
    });

  const port = await freePort();
  const all = { listen_addresses: "127.0.0.1", port, unix_socket_directories: "''", ...settings };
  const options = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`);
  let running = false;
  const cluster: Cluster = {
    url: `postgres://rungs@127.0.0.1:${port}/postgres`,
    start() {
      run("pg_ctl", "start", "--wait", "--log", join(folder, "log"), "-o", options.join(" "));
      running = true;
    },
    stop(mode) {
      run("pg_ctl", "stop", "--wait", "--mode", mode);
      running = false;
    },
    remove() {
      process.off("exit", cluster.remove);
      if (running) cluster.stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
  process.once("exit", cluster.remove);
  run("initdb", "--username=rungs", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  cluster.start();
  return cluster;
}
