import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { isAbsolute, normalize, relative, resolve } from "node:path";
import { text } from "node:stream/consumers";

const READ_BYTES = 64 * 1024;

const PRIVATE =
  /^(\.env.*|.*\.env|\.(git|ssh|aws|gnupg|kube|docker|rungs|npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519).*|.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)|\.?(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt))?|service[-_]account.*\.json)$/i;

/** Why a path, relative to the project, may not be read. */
export function pathFault(path: string): string | null {
  const steps = normalize(path).split(/[\\/]/);
  if (isAbsolute(path) || steps[0] === "..") return "is outside the project";
  return steps.some((step) => PRIVATE.test(step)) ? "is where secrets are kept" : null;
}

/** The start of a file, or why it is left out. The rules apply again to wherever its links lead. */
export async function readProjectFile(root: string, path: string): Promise<{ text: string } | { fault: string }> {
  try {
    const real = await realpath(resolve(root, path));
    const fault = pathFault(relative(await realpath(root), real));
    if (fault) return { fault };
    const found = await stat(real);
    if (!found.isFile()) return { fault: "is not a file" };
    const start = await text(createReadStream(real, { end: READ_BYTES - 1 }));
    if (start.includes("\0")) return { fault: "is not text" };
    // Half a secret would not be recognised.
    return { text: found.size > READ_BYTES ? start.slice(0, start.lastIndexOf("\n") + 1) : start };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return { fault: code === "ENOENT" ? "does not exist" : `cannot be read (${code})` };
  }
}
