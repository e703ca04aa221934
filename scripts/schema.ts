import { mkdirSync, writeFileSync } from "node:fs";
import { policyJsonSchema } from "../src/policy/json-schema.js";

const folder = new URL("../schema/", import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("rungs.schema.json", folder), `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
