// Lets `npm start` and `npm test` work in a fresh clone. It runs before anything is installed: built-ins only.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** Compares the lock file with npm's own record of what it installed. File times would change with every checkout. */
function installIsCurrent() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, wanted]) => path === "" || (installed[path] ? installed[path].version === wanted.version : wanted.optional),
  );
}

function exitOnFailure({ status, error }) {
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

// Standard output is left to the script that follows.
const options = { cwd: root, stdio: ["ignore", process.stderr, process.stderr] };

if (!installIsCurrent()) {
  console.error("Installing dependencies (npm ci)...");
  // Through the shell, because npm is a batch file on Windows.
  exitOnFailure(spawnSync("npm ci --include=dev --loglevel=error", { ...options, shell: true }));
}
exitOnFailure(spawnSync(process.execPath, ["scripts/build.js"], options));
