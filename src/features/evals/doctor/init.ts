import { writeFile } from "node:fs/promises";
import { stringify } from "yaml";
import { messageOf, RungsError } from "../../../api/errors.js";
import { addCase, casePath } from "./casebook.js";
import { FILE_TOOL, PROPOSE_TOOL } from "./gate.js";
import { readSettings } from "./settings.js";
import { SYNTHETIC_CASES } from "./synthetic-cases.js";
import { DEFAULT_CAUSES } from "./taxonomy.js";

const STARTER = `agent: doctor
model: { provider: anthropic, model: claude-sonnet-4-5 }

# What it may read, and later propose a diff to.
files: []

# Where it files. With none of these, a diagnosis goes to the terminal and the ledger.
# github: { repo: acme/newsroom }
# gitlab: { project: acme/newsroom }
# webhook: { url: https://hooks.example.com/doctor, secret_env: DOCTOR_WEBHOOK_SECRET }

casebook: casebook

# It may also answer "unknown". A change here, or to the model, starts its climb again.
${stringify({ causes: DEFAULT_CAUSES }, { lineWidth: 0 })}`;

const POLICY = `bars:
  doctor: { success: 0.8, cycles: 2, unit: decision }
agents:
  doctor:
    actions:
      diagnosis.file:
        tools: [${FILE_TOOL}]
        effect: reversible
        start: autonomous
        audit: 0
        idempotent: true
        limits: [{ max: 20, per: 24h }]
        rollback: Close the issue.
      diff.propose:
        tools: [${PROPOSE_TOOL}]
        effect: reversible
        bar: doctor
        start: shadow
        floor: shadow
        ceiling: advisory
        new_version: shadow
        expires: 7d
`;

/** Writes the settings and the synthetic cases, and returns the lines for the policy. */
export async function initDoctor(file: string): Promise<{ file: string; casebook: string; policy: string }> {
  await writeFile(file, STARTER, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "EEXIST") throw new RungsError("conflict", `${file} exists. Name another with --config.`);
    throw new RungsError("invalid_input", `Cannot write ${file}: ${messageOf(error)}`);
  });
  const { casebook } = await readSettings(file);
  for (const each of SYNTHETIC_CASES) await addCase(casePath(casebook, "synthetic", each.cause), each);
  return { file, casebook, policy: POLICY };
}
