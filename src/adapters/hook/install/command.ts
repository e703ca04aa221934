import { resolve } from "node:path";
import type { Host } from "../hosts/host.js";
import { DEFAULT_TIMEOUT_SECONDS, type HookOptions, isPath, placeOf, refuse, refuseMismatch } from "../options.js";

/** Ends each command that the installer writes, which is how it knows its own. */
export const MARK = " # rungs hook";

/** The shell line with which a host runs the hook, from any folder and with any PATH. */
export function commandLine(host: Host, options: HookOptions, program: string): string {
  const { agent, version, by, tokenFile, policy, proxied, prompt, wait, timeout } = options;
  const flags = [
    ["--agent", agent],
    ...placeFlag(options),
    ["--version", version],
    ["--by", by],
    ["--token-file", tokenFile && resolve(tokenFile)],
    ["--policy", policy && resolve(policy)],
    ...proxied.map((name) => ["--proxied", name]),
    ["--wait", wait > 0 ? String(wait) : undefined],
    ["--timeout", timeout === DEFAULT_TIMEOUT_SECONDS ? undefined : String(timeout)],
  ].flatMap(([flag, value]) =>
    value === undefined ? [] : `${flag}${value.startsWith("-") ? "=" : " "}${quoted(value)}`,
  );
  return [
    quoted(process.execPath),
    quoted(program),
    "hook",
    host.name,
    ...flags,
    ...(prompt ? [] : ["--no-prompt"]),
  ].join(" ");
}

function placeFlag(options: HookOptions): string[][] {
  const place = placeOf(options, process.env, process.cwd());
  refuseMismatch(place, options);
  const { db, url } = place;
  if (db !== undefined && isPath(db)) return [["--db", db]];
  const address = URL.parse(db ?? url ?? "");
  if (url !== undefined) {
    const plain = address && /^https?:$/.test(address.protocol) && !address.username && !address.password;
    if (!plain || address.search || address.hash) {
      refuse("--url must be the server's http:// or https:// address, with no credentials or query.");
    }
    return [["--url", url]];
  }
  if (!address || address.password || /password/i.test(address.search)) {
    refuse("The ledger's URL would put its password in the settings. Leave it out, and keep it in ~/.pgpass.");
  }
  return [["--db", db ?? ""]];
}

/** A `$` is parted from what follows, since hosts fill in `$NAME` and `${NAME}` before a shell sees the quotes. */
function quoted(word: string): string {
  return `'${word.replace(/['$]/g, (sign) => (sign === "$" ? "$''" : "'\\''"))}'`;
}
