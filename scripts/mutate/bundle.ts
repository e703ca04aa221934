import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

/** One module of the test files and the mutated source. Importing it anew evaluates all of them anew. */
export async function bundle(testFiles: string[], sources: Map<string, string>, outfile: string): Promise<void> {
  const mutated: Plugin = {
    name: "mutated",
    setup(builder) {
      builder.onResolve({ filter: /^vitest$/ }, ({ pluginData }) =>
        pluginData === "real" ? { external: true } : { path: resolve("scripts/mutate/collector.ts") },
      );
      builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const text = sources.get(relative(".", path)) ?? readFileSync(path, "utf8");
        return {
          contents: text.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
          loader: "ts",
          pluginData: path.endsWith("mutate/collector.ts") ? "real" : undefined,
        };
      });
    },
  };
  const loaders = testFiles.map((file) => `"${file}": () => import("./${file}")`);
  await build({
    stdin: { contents: `export { collect } from "vitest"; export const files = { ${loaders} };`, resolveDir: "." },
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node22",
    logLevel: "error",
    plugins: [mutated],
  });
}
