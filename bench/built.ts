import { fileURLToPath } from "node:url";

export const COMMAND = fileURLToPath(new URL("../dist/rungs.js", import.meta.url));
export const LIBRARY = new URL("../dist/index.js", import.meta.url).href;

/** The library as it is published. tsx names every closure as it is made, which slows the source down. */
export function builtLibrary(): Promise<typeof import("../src/index.js")> {
  return import(LIBRARY);
}
