// `npm run surface`: rewrites the snapshots of what is public, and the references that are generated from the code.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, staleFiles } from "./files.js";

const { values } = parseArgs({ options: { accept: { type: "boolean" } } });
const stale = staleFiles();
const breaks = stale.flatMap((file) => file.breaks);
for (const line of breaks) console.error(line);

if (breaks.length > 0 && !values.accept) {
  console.error(`
Nothing was written: these may break programs that were written against a release. Keep the old form beside the new.
If docs/compatibility.md says that none is a break, run \`npm run surface -- --accept\` and say why in the commit.`);
  process.exitCode = 1;
} else {
  for (const { name, text } of stale) {
    const path = join(ROOT, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`Wrote ${name}`);
  }
}
