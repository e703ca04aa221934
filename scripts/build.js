// Builds dist/: the bundled command, the console, the library and its type declarations.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { gzipSync } from "node:zlib";
import { fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { build, transform } from "esbuild";
import { build as buildPage } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const command = join(dist, "rungs.js");
const shared = { absWorkingDir: root, bundle: true, platform: "node", format: "esm", target: "node20", write: false };

const manifest = readJson(join(root, "package.json"));

/** Each export of `dist/NAME.js` is built from `src/NAME.ts`. */
const entries = Object.values(manifest.exports).flatMap(
  (target) => target.default?.match(/^\.\/dist\/(.+)\.js$/)?.[1] ?? [],
);

function readJson(path) {
  return JSON.parse(fs.readFileSync(path, "utf8"));
}

function filesOf(result) {
  return result.outputFiles.map((file) => [file.path, file.text]);
}

// Less to compile at every start. Names stay, for stack traces.
const compact = { minifyWhitespace: true, minifySyntax: true, lineLimit: 500 };

/** A chunk as the function that scripts/launcher.js calls. esbuild can split only ES modules. */
async function asScript(text) {
  const { code } = await transform(text, {
    ...compact,
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url__" },
  });
  return `(function(module,require,__url__){"use strict";${code}\n})`;
}

/** With the inner functions too, which V8 otherwise compiles at their first call. */
function compiled(source, filename) {
  setFlagsFromString("--no-lazy");
  // The cache keeps this name for stack traces, whatever name it is loaded under.
  const script = new Script(source, { filename });
  // V8 takes a cache only under the flags that it was written with.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

async function bundleCommand() {
  const result = await build({
    ...shared,
    ...compact,
    entryPoints: ["src/cli/main.ts"],
    outdir: join(dist, "chunks"),
    splitting: true,
    // V8 checks a cache against the length of its source alone, so the name must change with the text.
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    external: ["@photostructure/sqlite", "pg-native"],
    metafile: true,
  });
  const chunks = await Promise.all(filesOf(result).map(async ([path, text]) => [path, await asScript(text)]));
  const runtime = `${process.version}-${process.platform}-${process.arch}`;
  const caches = chunks.map(([path, source]) => [`${path}.${runtime}.cache`, compiled(source, path)]);
  const [entry] = Object.entries(result.metafile.outputs).find(
    ([, { entryPoint }]) => entryPoint === "src/cli/main.ts",
  );
  const launcher = fs.readFileSync(join(root, "scripts/launcher.js"), "utf8").replace("ENTRY", basename(entry));
  return { files: [...caches, ...chunks, [command, launcher]], inputs: Object.keys(result.metafile.inputs) };
}

/** A decoded message as source text. The fields that it leaves unset are on its prototype, as the decoder has them. */
function literalOf(value, prototypes) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object") return JSON.stringify(value);
  if (value instanceof Uint8Array) return `new Uint8Array([${value}])`;
  if (Array.isArray(value)) return `[${value.map((item) => literalOf(item, prototypes))}]`;
  const fields = Object.entries(value).map(([name, item]) => `${name}:${literalOf(item, prototypes)}`);
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return `{${fields}}`;
  if (!prototypes.includes(prototype)) prototypes.push(prototype);
  return `{__proto__:unset[${prototypes.indexOf(prototype)}],${fields}}`;
}

/** CEL spends a quarter of a hook's time decoding its protobuf schemas and parsing conditions. Neither ever changes. */
const quickCel = {
  name: "quick-cel",
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /^@bufbuild\/cel$/ }, ({ importer }) =>
      basename(importer) === "cel-syntax.ts" ? { path: join(root, "src/adapters/hook/kept-syntax.ts") } : undefined,
    );
    onLoad({ filter: /@bufbuild.*_pb\.js$/ }, ({ path }) => {
      const prototypes = [];
      const text = fs.readFileSync(path, "utf8").replace(/(?<=fileDesc\()"([^"]+)"/, (_, base64) => {
        // In a function, so that a schema which nothing uses is still dropped.
        return `() => (${literalOf(fromBinary(FileDescriptorProtoSchema, Buffer.from(base64, "base64")), prototypes)})`;
      });
      return { contents: `const unset = ${literalOf(prototypes, [])};${text}` };
    });
    onLoad({ filter: /@bufbuild.protobuf.*codegenv2.file\.js$/ }, ({ path }) => {
      const parts = fs.readFileSync(path, "utf8").split("fromBinary(FileDescriptorProtoSchema, base64Decode(b64))");
      if (parts.length !== 2) throw new Error("@bufbuild/protobuf has changed how it loads a schema.");
      return { contents: parts.join("b64()") };
    });
  },
};

/** One ASCII file, which loads faster than chunks do. The hook keeps its own cache, since a package carries none. */
async function bundleHook() {
  const result = await build({
    ...shared,
    format: "cjs",
    entryPoints: { hook: "src/adapters/hook/process.ts" },
    outdir: dist,
    outExtension: { ".js": ".cjs" },
    external: ["@photostructure/sqlite", "pg"],
    supported: { "dynamic-import": false },
    metafile: true,
    plugins: [quickCel],
    minify: true,
    legalComments: "none",
    lineLimit: 500,
  });
  // esbuild leaves regular expressions as they are written.
  const escaped = (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const files = filesOf(result).map(([path, text]) => [path, text.replace(/[\u0080-\uffff]/g, escaped)]);
  return { files, inputs: Object.keys(result.metafile.inputs) };
}

async function bundleConsole() {
  // Vitest sets it to "test", with which React would be bundled in its slow form.
  process.env.NODE_ENV = "production";
  const { output } = await buildPage({
    root: join(root, "console"),
    base: "./",
    configFile: false,
    logLevel: "warn",
    // The first browsers with light-dark(). The content security policy allows no inlined asset.
    build: {
      write: false,
      target: ["chrome123", "firefox120", "safari17.5"],
      assetsInlineLimit: 0,
      modulePreload: false,
      // Libraries mark their modules "use client", which means nothing in a page with no server rendering.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
  const built = output.map((file) => [file.fileName, file.code ?? file.source]);
  const icon = ["favicon.svg", fs.readFileSync(join(root, "console/public/favicon.svg"))];
  // The page goes last: by then every asset that it names is there.
  const files = [icon, ...built.sort(([one], [other]) => one.endsWith(".html") - other.endsWith(".html"))].flatMap(
    ([name, text]) => [
      [join(dist, "console", name), text],
      [join(dist, "console", `${name}.gz`), gzipSync(text, { level: 9 })],
    ],
  );
  return {
    files,
    inputs: output.flatMap((file) => file.moduleIds ?? []).map((id) => relative(root, id.replace("\0", ""))),
  };
}

/**
 * Leaves out what an install provides. Anything else is bundled with all that it imports: the model SDKs take 55 MB when
 * installed, and Rungs makes one kind of request with each.
 */
const installedPackages = {
  name: "installed-packages",
  setup({ onResolve }) {
    const names = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    onResolve({ filter: new RegExp(`^(${names.join("|")})(/|$)`) }, ({ importer }) =>
      relative(root, importer).includes("node_modules") ? undefined : { external: true },
    );
  },
};

async function bundleLibrary() {
  const result = await build({
    ...shared,
    entryPoints: entries.map((name) => `src/${name}.ts`),
    outdir: dist,
    outbase: "src",
    // So that all entries share one RungsError, and a database driver or an SDK loads only when it is used.
    splitting: true,
    chunkNames: "lib/[name]-[hash]",
    plugins: [installedPackages],
    metafile: true,
  });
  return { files: filesOf(result), inputs: Object.keys(result.metafile.inputs) };
}

/** Its licence files, with those of code that it took in. Some packages have theirs only in the README or the source. */
function licenceTexts(folder, inputs) {
  const read = (path) => fs.readFileSync(join(root, path), "utf8");
  const names = fs
    .readdirSync(join(root, folder), { recursive: true })
    .filter((name) => !name.includes("node_modules"));
  const named = (pattern) => names.filter((name) => pattern.test(name)).map((name) => read(join(folder, name)));
  const files = named(/(^|[\\/])(licen[cs]e|notice|copying)[\w-]*(\.md|\.txt)?$/i);
  if (files.length > 0) return files;
  const sections = named(/^readme/i).flatMap((text) => text.match(/^#+ licen[cs]e[\s\S]*/im) ?? []);
  const headers = inputs.flatMap((input) => read(input).match(/^\/\/ Copyright.*\n(\/\/.*\n)*/m)?.[0] ?? []);
  return [...sections, ...new Set(headers)];
}

function notices(inputs) {
  const folderOf = (input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0];
  const packages = [...new Set(inputs.flatMap((input) => folderOf(input) ?? []))].sort().map((folder) => {
    const { name, version, license, author } = readJson(join(root, folder, "package.json"));
    const texts = licenceTexts(
      folder,
      inputs.filter((input) => folderOf(input) === folder),
    );
    const credit = `By ${author?.name ?? author ?? "its authors"}, under https://spdx.org/licenses/${license}.html`;
    return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [credit])]
      .map((text) => text.trim())
      .join("\n\n");
  });
  return `${["Rungs bundles code from these packages.", ...packages].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** Only the declarations that a public entry reaches, so that no internal type is published. */
function declarations() {
  const scratch = fs.mkdtempSync(join(tmpdir(), "rungs-types-"));
  try {
    const compiler = join(root, "node_modules/typescript");
    const tsc = join(compiler, readJson(join(compiler, "package.json")).bin.tsc);
    execFileSync(process.execPath, [tsc, "-p", "tsconfig.types.json", "--outDir", scratch], {
      cwd: root,
      stdio: "inherit",
    });
    const reached = new Set(entries.map((name) => join(scratch, `${name}.d.ts`)));
    const files = [];
    for (const path of reached) {
      const text = fs.readFileSync(path, "utf8");
      files.push([join(dist, "types", relative(scratch, path)), text]);
      for (const [, target] of text.matchAll(/(?:from |import[ (])"(\.[^"]*)\.js"/g)) {
        reached.add(join(dirname(path), `${target}.d.ts`));
      }
    }
    return files;
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

/** By renaming, so that a command starting now never reads half a file. */
function write(path, text) {
  const partial = join(dirname(path), `.${basename(path)}.${process.pid}`);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(partial, text, { mode: path === command ? 0o755 : 0o644 });
  fs.renameSync(partial, path);
}

function prune(kept, olderThan) {
  for (const name of fs.readdirSync(dist, { recursive: true })) {
    const path = join(dist, name);
    const stat = fs.statSync(path, { throwIfNoEntry: false });
    if (stat?.isFile() && !kept.has(path) && stat.mtimeMs < olderThan) fs.rmSync(path, { force: true });
  }
}

const bundles = await Promise.all([bundleCommand(), bundleHook(), bundleConsole(), bundleLibrary()]);
const files = new Map([
  ...bundles.flatMap((bundle) => bundle.files),
  [join(dist, "THIRD-PARTY-NOTICES.txt"), notices(bundles.flatMap(({ inputs }) => inputs))],
  ...declarations(),
]);
const previousBuild = fs.statSync(command, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// The command goes last: by then every chunk that it names is there.
for (const [path, text] of files) if (path !== command) write(path, text);
write(command, files.get(command));

// A command that is still running may yet load a chunk of the previous build. A package must hold none of them.
prune(files, process.env.npm_lifecycle_event === "prepare" ? Infinity : previousBuild - 60_000);
