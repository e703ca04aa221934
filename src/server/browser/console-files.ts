import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { RungsError } from "../../api/errors.js";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const GUARDS = {
  "content-security-policy": POLICY.join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
};

/** The console as the build left it, with a `.gz` beside each file. */
export class ConsoleFiles {
  readonly #folder: string;
  /** An asset's name has its hash, so it never changes, and all its readers can share one copy. */
  readonly #assets = new Map<string, Buffer>();

  constructor(folder: string | URL) {
    this.#folder = folder instanceof URL ? fileURLToPath(folder) : folder;
  }

  async response(path: string, acceptEncoding = ""): Promise<Response> {
    const name = path === "/" ? "index.html" : path.slice(1);
    const type = TYPES[extname(name)];
    if (!type || !/^(assets\/)?\w[\w.-]{0,200}$/.test(name)) throw noSuchFile(name);
    const lasting = name.startsWith("assets/");
    const gzip = /(^|,)\s*gzip\s*(,|$|;\s*q=(?!0(\.0*)?\s*(,|$)))/i.test(acceptEncoding);
    const file = gzip ? `${name}.gz` : name;
    const body =
      this.#assets.get(file) ??
      (await readFile(join(this.#folder, file)).catch((error: NodeJS.ErrnoException) => {
        throw error.code === "ENOENT" ? noSuchFile(name) : error;
      }));
    if (lasting) this.#assets.set(file, body);
    const headers = {
      ...GUARDS,
      "content-type": type,
      "cache-control": lasting ? "public, max-age=31536000, immutable" : "no-store",
      vary: "accept-encoding",
      ...(gzip && { "content-encoding": "gzip" }),
    };
    return new Response(body, { headers });
  }
}

function noSuchFile(name: string): RungsError {
  const why =
    name === "index.html" ? "The console is not built. Run `npm run build`." : "The console has no such file.";
  return new RungsError("not_found", why);
}
