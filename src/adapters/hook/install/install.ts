import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { digestOf } from "../digest.js";
import { parseJson, readJson, stateFolder } from "../files.js";
import type { Host, Scope } from "../hosts/host.js";
import { objectOf } from "../hosts/payload.js";
import { Shelf } from "../memory.js";
import type { HookOptions } from "../options.js";
import { followLinks } from "../paths.js";
import { commandLine } from "./command.js";
import { withHook, withoutHook } from "./merge.js";
import { readSettings, textLike, writeSettings } from "./settings-file.js";

/** Leaves room for a slow start of Node before the hook's own deadline begins. */
const HOST_MARGIN_SECONDS = 20;

export interface Change {
  file: string;
  changed: boolean;
}

/** The settings as they were before the hook, for an undo that is exact to the byte. */
interface Original {
  text: string | null;
  hadFolder: boolean;
  /** The digest of what the installer wrote. */
  written: string;
}

const originals = (): Shelf<Original> => new Shelf(join(stateFolder(), "installs"), "settings");

function fileOf(host: Host, scope: Scope): string {
  const file = host.settings(process.cwd())[scope];
  if (file === undefined) throw new RungsError("invalid_input", `${host.title} has no ${scope} scope.`);
  // Settings are often a link into a folder of dotfiles, which a rename would replace.
  return followLinks(resolve(file));
}

export function install(host: Host, scope: Scope, options: HookOptions, program: string): Change {
  const file = fileOf(host, scope);
  const { text, settings } = readSettings(file, host);
  const seconds = Math.ceil(options.timeout + options.wait) + HOST_MARGIN_SECONDS;
  const merged = withHook(settings, host, commandLine(host, options, program), seconds);
  if (isDeepStrictEqual(merged, settings)) return { file, changed: false };

  const written = textLike(text, merged);
  const original = originalOf(file, text, settings) ?? { text, hadFolder: existsSync(dirname(file)) };
  originals().put(file, { ...original, written: digestOf(written) });
  writeSettings(file, written);
  return { file, changed: true };
}

/** What the host's other settings would do to the hook. */
export function warningsOf(host: Host, installed: string): string[] {
  const files = new Set(Object.values(host.settings(process.cwd())).map((file) => followLinks(resolve(file))));
  return [...files].flatMap((file) => {
    const settings = objectOf(readJson(file));
    const twice = file !== installed && !isDeepStrictEqual(withoutHook(settings), settings);
    return [
      ...(twice ? [`${file} has the hook too, so a call can be decided twice. Uninstall one of them.`] : []),
      ...(settings.disableAllHooks === true ? [`${file} sets disableAllHooks, so the hook may never run.`] : []),
    ];
  });
}

export function uninstall(host: Host, scope: Scope): Change {
  const file = fileOf(host, scope);
  const { text, settings } = readSettings(file, host);
  const original = originalOf(file, text, settings);
  if (!original) return { file, changed: false };

  if (original.text === null) rmSync(file);
  else writeSettings(file, original.text);
  if (!original.hadFolder && readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  originals().drop(file);
  return { file, changed: true };
}

/** What the file would be without the hook, or nothing if it has none. Changes made since the install are kept. */
function originalOf(file: string, text: string | null, settings: JsonObject): Omit<Original, "written"> | undefined {
  const bare = withoutHook(settings);
  if (isDeepStrictEqual(bare, settings)) return undefined;
  const kept = originals().get(file);
  const stillFits = kept?.written === digestOf(text) || isDeepStrictEqual(bare, objectOf(parseJson(kept?.text ?? "")));
  return kept && stillFits ? kept : { text: textLike(text, bare), hadFolder: true };
}
