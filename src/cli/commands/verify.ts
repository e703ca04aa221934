import type { Command } from "commander";
import type { VerifyOptions } from "../../api/audit.js";
import { CHECK_FAILED, hasCode, usageError } from "../failure.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, refuseLedgerOptions, repeated } from "../options.js";
import { report } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";
import { toned } from "../terminal/text.js";

interface Options extends GlobalOptions {
  signedCheckpoint?: string[];
  publicKey?: string;
}

export function verify(program: Command): void {
  program
    .command("verify")
    .description("check the hash chain and recompute every receipt")
    .argument("[export]", "check this export, with no database")
    .option("--public-key <file>", "the key that must have signed the export and each checkpoint")
    .option("--signed-checkpoint <file>", "a signed checkpoint that you kept; may be repeated", repeated)
    .action(async (file: string | undefined, options: Options) => {
      if (file !== undefined) refuseLedgerOptions(options, "does not go with an export");
      else if (options.publicKey !== undefined && !options.signedCheckpoint)
        throw usageError("--public-key needs an export or a --signed-checkpoint to check.");
      const proofs = await readProofs(options);
      await (file === undefined ? verifyLedger(proofs, options) : verifyFile(file, proofs, options));
    });
}

async function readProofs({ signedCheckpoint, publicKey }: Options): Promise<VerifyOptions> {
  if (publicKey === undefined) {
    if (signedCheckpoint) throw usageError("--signed-checkpoint needs the --public-key that signed it.");
    return {};
  }
  const { readCheckpoint, readPublicKey } = await import("../../features/audit/files.js");
  return {
    public_key: await readPublicKey(publicKey),
    signed_checkpoints: await Promise.all((signedCheckpoint ?? []).map(readCheckpoint)),
  };
}

async function verifyFile(file: string, proofs: VerifyOptions, options: Options): Promise<void> {
  const { verifyExport } = await import("../../features/audit/verify-export.js");
  const verification = await withProgress("Verifying", (onProgress) => verifyExport(file, { ...proofs, onProgress }));
  if (!verification.ok) process.exitCode = CHECK_FAILED;
  const { exportVerificationView } = await import("../views/verification.js");
  await report(options, verification, () => exportVerificationView(verification, proofs.signed_checkpoints));
}

async function verifyLedger(proofs: VerifyOptions, options: Options): Promise<void> {
  try {
    const verification = await withRungs(options, (rungs) =>
      withProgress("Verifying", (onProgress) => rungs.verify({ ...proofs, onProgress })),
    );
    if (!verification.ok) process.exitCode = CHECK_FAILED;
    const { verificationView } = await import("../views/verification.js");
    await report(options, verification, () => verificationView(verification, proofs.signed_checkpoints));
  } catch (error) {
    // To other commands a damaged file is bad input. Here it is the finding.
    if (!hasCode(error, "store_corrupt")) throw error;
    process.exitCode = CHECK_FAILED;
    const problem = error.message;
    await report(options, { ok: false, events: 0, problem }, () => [
      toned("red", "The ledger cannot be read."),
      problem,
    ]);
  }
}
