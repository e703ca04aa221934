import { writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

const COLLECTOR = resolve("scripts/mutate/collector.ts");
const IMPORTS = /^import (?:[^;"]+ from )?"[^"]+";$/gm;

/** For each test file, the function that loads it and gives its tests. */
export type Suite = (() => Promise<(() => unknown)[]>)[];

/** Each call of the result evaluates the tests and the source anew, so that no mutant leaves anything to the next. */
export async function bundle(testFiles: string[], sources: Map<string, string>, outfile: string): Promise<() => Suite> {
  const mutated: Plugin = {
    name: "mutated",
    setup(builder) {
      builder.onResolve({ filter: /^vitest$/ }, ({ importer }) =>
        importer === COLLECTOR ? { external: true } : { path: COLLECTOR },
      );
      builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const contents = sources.get(relative(".", path));
        return contents ? { contents, loader: "ts" } : undefined;
      });
    },
  };
  const loaders = testFiles.map((file) => `() => collect(() => import(${JSON.stringify(`./${file}`)}))`);
  const { outputFiles } = await build({
    stdin: { contents: `import { collect } from "vitest"; suite.push(${loaders});`, resolveDir: "." },
    write: false,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    logLevel: "error",
    plugins: [mutated],
  });
  // Node never frees a module, so all but the imports becomes the body of a function.
  const code = outputFiles[0]?.text ?? "";
  const body = `${code.replace(IMPORTS, "")}return suite;`;
  writeFileSync(outfile, `${code.match(IMPORTS)?.join("\n")}\nexport default (suite = []) => {${body}};`);
  return (await import(pathToFileURL(outfile).href)).default;
}
