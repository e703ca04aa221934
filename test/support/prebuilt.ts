import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import type { Plugin } from "vitest/config";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCE = join(ROOT, "src");

/** The file in src/ that an import names, if it names one. */
function sourceOf(specifier: string, importer: string) {
  if (specifier === "rungs") return join(SOURCE, "index.ts");
  const path = resolve(dirname(importer), specifier).replace(/\.js$/, ".ts");
  return specifier.startsWith(".") && path.startsWith(SOURCE + sep) ? path : undefined;
}

function importedSources() {
  const importers = ["test", "bench", "scripts", "examples", "console"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(ROOT, folder, name)),
  );
  const imports = (file) => [...readFileSync(file, "utf8").matchAll(/(?:from |import[ (])"([^"]+)"/g)];
  const sources = importers.flatMap((file) => imports(file).flatMap(([, name]) => sourceOf(name, file) ?? []));
  // A wrong import then fails its own file, and not every test.
  return new Set(sources.filter((source) => existsSync(source)));
}

/** Keeps paths that a module takes from its own place. */
const ownUrl = {
  name: "own-url",
  setup: (builder) =>
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    })),
};

async function bundle() {
  // Under node_modules, Vitest leaves a file to Node.
  const cache = join(ROOT, "node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(join(cache, "rungs-"));
  process.once("exit", () => rmSync(outdir, { recursive: true, force: true }));
  await build({
    entryPoints: [...importedSources()],
    outbase: SOURCE,
    outdir,
    bundle: true,
    // So that each module exists once, whichever entry reaches it.
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    plugins: [ownUrl],
  });
  return outdir;
}

/**
 * Gives tests src/ as one run of esbuild made it. Vite would transform each of its files for each project, and make every
 * call between them through a getter.
 */
export function prebuiltSource(): Plugin {
  let folder: Promise<string> | undefined;
  return {
    name: "prebuilt-source",
    enforce: "pre",
    async resolveId(specifier, importer) {
      const source = importer && sourceOf(specifier, importer);
      if (!source) return;
      folder ??= bundle();
      return join(await folder, relative(SOURCE, source).replace(/\.ts$/, ".js"));
    },
  };
}
