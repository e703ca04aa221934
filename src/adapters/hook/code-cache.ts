import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { stateFolder, writePrivately } from "./files.js";

/** A cache holds only the functions that have run, so it is written again for each new path, up to this many. */
const MAX_PATHS = 64;

interface Header {
  source: string;
  paths: string[];
  checksum: string;
}

export interface Loaded {
  exports: unknown;
  /** Keeps what has been compiled, unless the cache has seen this path through the code. */
  keep(path: string): void;
}

/** Loads a CommonJS bundle with V8's code cache.. */
export function loadCached(file: string): Loaded {
  const { ino, size, ctimeMs } = statSync(file);
  // V8 itself tells one source from another only by its length.
  const source = [process.version, process.arch, ino, size, ctimeMs].join();
  const store = join(stateFolder(), "code", checksumOf(file));
  const cached = readCache(store, source);
  const text = `(function(module,require,__filename,__dirname){${readFileSync(file, "latin1")}\n})`;
  const script = new Script(text, { filename: file, cachedData: cached?.code });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(file), file, dirname(file));

  const paths = cached && !script.cachedDataRejected ? cached.paths : [];
  const keep = (path: string): void => {
    if (paths.includes(path) || paths.length >= MAX_PATHS) return;
    const code = script.createCachedData();
    const header: Header = { source, paths: [...paths, path], checksum: checksumOf(code) };
    writePrivately(store, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), code]));
  };
  return { exports: module.exports, keep };
}

/** The cache is code, so it is used only if nobody else can have written it. V8 would crash on a damaged one. */
function readCache(store: string, source: string): { paths: string[]; code: Buffer } | undefined {
  try {
    if (!isOwn(dirname(store)) || !isOwn(store)) return undefined;
    const bytes = readFileSync(store);
    const end = bytes.indexOf("\n");
    const header: Header = JSON.parse(bytes.toString("utf8", 0, end));
    const code = bytes.subarray(end + 1);
    return header.source === source && header.checksum === checksumOf(code) ? { paths: header.paths, code } : undefined;
  } catch {
    return undefined;
  }
}

function isOwn(path: string): boolean {
  const { uid, mode } = statSync(path);
  return uid === process.getuid?.() && (mode & 0o022) === 0;
}

function checksumOf(content: string | Buffer): string {
  return createHash("sha1").update(content).digest("hex");
}
