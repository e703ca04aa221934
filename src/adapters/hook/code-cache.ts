import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { dropOldFiles, stateFolder, writePrivately } from "./files.js";

/** A cache holds only the functions that have run, so it is written again for each new path, up to this many. */
const MAX_PATHS = 64;
const MAX_NOTES = 200;
const CHECKSUM_LENGTH = 40;

interface Header {
  source: string;
  paths: string[];
  notes: [string, string][];
}

export interface Loaded<Exports> {
  exports: Exports;
  /** Keeps what has been compiled and noted, unless the cache has all that this path through the code needs. */
  keep(path: string): void;
}

/** Loads a CommonJS bundle with V8's code cache. */
export function loadCached<Exports extends { notes: Map<string, string> }>(file: string): Loaded<Exports> {
  const { ino, size, ctimeMs } = statSync(file);
  // V8 itself tells one source from another only by its length.
  const source = [process.version, process.arch, ino, size, ctimeMs].join();
  const store = join(stateFolder(), "code", checksumOf(file));
  const cached = readCache(store, source);
  const text = `(function(module,require){${readFileSync(file, "latin1")}\n})`;
  const script = new Script(text, { filename: file, cachedData: cached?.code });
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, createRequire(file));

  const { paths = [], notes: known = [] } = (!script.cachedDataRejected && cached) || {};
  const { notes } = module.exports;
  for (const [name, note] of known) notes.set(name, note);
  const keep = (path: string): void => {
    const isNew = !paths.includes(path) && paths.length < MAX_PATHS;
    if (!isNew && notes.size === known.length) return;
    const header: Header = { source, paths: isNew ? [...paths, path] : paths, notes: [...notes].slice(-MAX_NOTES) };
    const body = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), script.createCachedData()]);
    writePrivately(store, Buffer.concat([Buffer.from(checksumOf(body)), body]));
    // Each place that Rungs was ever installed in has left a cache.
    dropOldFiles(dirname(store));
  };
  return { exports: module.exports, keep };
}

/** The cache is code, so it is used only if nobody else can have written it. V8 could crash on a damaged one. */
function readCache(store: string, source: string): (Header & { code: Buffer }) | undefined {
  try {
    if (!isOwn(dirname(store)) || !isOwn(store)) return undefined;
    const bytes = readFileSync(store);
    const body = bytes.subarray(CHECKSUM_LENGTH);
    if (bytes.toString("latin1", 0, CHECKSUM_LENGTH) !== checksumOf(body)) return undefined;
    const end = body.indexOf("\n");
    const header: Header = JSON.parse(body.toString("utf8", 0, end));
    return header.source === source ? { ...header, code: body.subarray(end + 1) } : undefined;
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
