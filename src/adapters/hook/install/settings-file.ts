import * as fs from "node:fs";
import { dirname } from "node:path";
import type { JsonObject } from "../../../api/common.js";
import { messageOf, RungsError } from "../../../api/errors.js";
import { isJsonObject } from "../../../api/json.js";
import { isFile } from "../files.js";
import type { Host } from "../hosts/host.js";

/** `text` is null when there is no file. */
export function readSettings(file: string, host: Host): { text: string | null; settings: JsonObject } {
  if (!fs.existsSync(file)) return { text: null, settings: {} };
  try {
    if (!isFile(file)) throw new Error("it is not a file");
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
    const settings: unknown = JSON.parse(text.trim() || "{}");
    if (!isJsonObject(settings)) throw new Error("it is not a JSON object");
    const { hooks = {} } = settings;
    if (!isJsonObject(hooks)) throw new Error('"hooks" is not an object');
    const odd = host.installs.find((event) => hooks[event] !== undefined && !Array.isArray(hooks[event]));
    if (odd) throw new Error(`"hooks.${odd}" is not a list`);
    return { text, settings };
  } catch (cause) {
    const why = cause instanceof SyntaxError ? `it is not plain JSON (${cause.message})` : messageOf(cause);
    throw new RungsError("invalid_input", `${file} was left as it is: ${why}.`, { cause });
  }
}

/** With the indentation and line ends of the text that it replaces. */
export function textLike(earlier: string | null, settings: JsonObject): string {
  const text = `${JSON.stringify(settings, null, earlier?.match(/^[ \t]+(?=")/m)?.[0] ?? 2)}\n`;
  return earlier?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

/** Whole or not at all, and with the mode that it had. */
export function writeSettings(file: string, text: string): void {
  const partial = `${file}.${process.pid}.partial`;
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
    fs.writeFileSync(partial, text, { mode, flush: true });
    if (mode !== undefined) fs.chmodSync(partial, mode);
    fs.renameSync(partial, file);
  } catch (cause) {
    if (fs.existsSync(partial)) fs.rmSync(partial);
    throw new RungsError("invalid_input", `${file} cannot be written (${messageOf(cause)}).`, { cause });
  }
}
