import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Arguments with which Node runs `script`, which finds the URL of a user's module in `process.argv[1]`. */
export function hosting(script: string, folder: string, module: string): string[] {
  return ["-e", script, pathToFileURL(resolve(folder, module)).href];
}
