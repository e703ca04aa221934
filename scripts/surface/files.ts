import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createProgram } from "../../src/cli/program.js";
import { policyJsonSchema } from "../../src/policy/json-schema.js";
import { openApiDocument } from "../../src/server/openapi.js";
import { breaksOf } from "./breaks.js";
import { commandsPage, commandsSnapshot } from "./commands.js";
import { declarationsSnapshot } from "./declarations.js";
import { httpSnapshot, type OpenApi, routesPage } from "./http.js";
import { namesSnapshot } from "./names.js";
import { policySnapshot, withKeyTables } from "./policy-keys.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const openApi = (): OpenApi => JSON.parse(JSON.stringify(openApiDocument()));

/** Each generated file, with what it should hold now. The declarations are read from the last build. */
const GENERATED: Record<string, () => string> = {
  "surface/declarations.txt": () => declarationsSnapshot(ROOT),
  "surface/http.txt": () => httpSnapshot(openApi()),
  "surface/commands.txt": () => commandsSnapshot(createProgram()),
  "surface/policy.txt": policySnapshot,
  "surface/names.txt": () => namesSnapshot(join(ROOT, "src")),
  "schema/rungs.schema.json": () => `${JSON.stringify(policyJsonSchema(), null, 2)}\n`,
  "docs/policy.md": () => withKeyTables(readFileSync(join(ROOT, "docs/policy.md"), "utf8")),
  "docs/reference/routes.md": () => routesPage(openApi()),
  "docs/reference/commands.md": () => commandsPage(createProgram()),
};

export interface StaleFile {
  name: string;
  /** What it should hold. */
  text: string;
  breaks: string[];
}

/** The generated files that differ from the code. */
export function staleFiles(): StaleFile[] {
  return Object.entries(GENERATED).flatMap(([name, generate]) => {
    const path = join(ROOT, name);
    const [kept, text] = [existsSync(path) ? readFileSync(path, "utf8") : "", generate()];
    return kept === text ? [] : { name, text, breaks: name.startsWith("surface/") ? breaksOf(name, kept, text) : [] };
  });
}
