// Installs Rungs as a user would, outside the checkout, and uses it. See docs/testing.md.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { type Place, run, useCommand, useLibrary } from "./package-uses.js";

const { values: options } = parseArgs({
  options: { all: { type: "boolean" }, runtimes: { type: "string" }, tarball: { type: "string" } },
});

const root = fileURLToPath(new URL("..", import.meta.url));
const checkout: Place = { cwd: root, env: process.env };
const scratch = mkdtempSync(join(tmpdir(), "rungs-package-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

async function pack(): Promise<string> {
  const folder = mkdtempSync(join(scratch, "packed-"));
  const printed = await run(checkout, "npm", "pack", "--pack-destination", folder);
  return join(folder, printed.trim().split("\n").at(-1) ?? "");
}

/** A repository of the files as they stand, so that changes are checked before they are committed. */
async function snapshot(): Promise<string> {
  const place = { cwd: join(scratch, "repository"), env: process.env };
  const names = await run(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const name of names.split("\0")) {
    if (name && existsSync(join(root, name))) cpSync(join(root, name), join(place.cwd, name));
  }
  await run(place, "git", "init");
  await run(place, "git", "add", "--all");
  const author = ["-c", "user.name=check", "-c", "user.email=check@example.com", "-c", "commit.gpgsign=false"];
  await run(place, "git", ...author, "commit", "--message", "Snapshot");
  return `git+${pathToFileURL(place.cwd)}`;
}

async function nodeFolder(major: number): Promise<string> {
  if (process.version.startsWith(`v${major}.`)) return dirname(process.execPath);
  const prefix = resolve(options.runtimes ?? scratch, `node${major}`);
  if (!existsSync(prefix)) {
    await run(checkout, "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", `nodejs=${major}`);
  }
  return join(prefix, "bin");
}

/** An empty folder, with nothing in its environment that leads back to the checkout or to a ledger. */
async function emptyPlace(major: number): Promise<Place> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(RUNGS_|NODE_PATH$|npm_(?!config_(registry|cache)$))/.test(name),
  );
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const PATH = [await nodeFolder(major), ...folders].join(delimiter);
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_update_notifier: "false" };
  const env = { ...Object.fromEntries(inherited), ...quiet, npm_config_prefer_offline: "true", PATH };
  const place = { cwd: mkdtempSync(join(scratch, "user-")), env };
  assert.match(await run(place, "node", "--version"), new RegExp(`^v${major}\\.`));
  return place;
}

async function locally(place: Place, source: string): Promise<void> {
  writeFileSync(join(place.cwd, "package.json"), "{}");
  await run(place, "npm", "install", source);
  await useCommand(place, join(place.cwd, "node_modules/.bin/rungs"));
  await useLibrary(place);
}

async function globally(place: Place, source: string): Promise<void> {
  const prefix = `${place.cwd}-prefix`;
  mkdirSync(prefix);
  await run(place, "npm", "install", "--global", "--prefix", prefix, source);
  await useCommand(place, join(prefix, "bin/rungs"));
  // Node finds a global package only through a link, such as `npm link rungs` makes.
  mkdirSync(join(place.cwd, "node_modules"));
  symlinkSync(join(prefix, "lib/node_modules/rungs"), join(place.cwd, "node_modules/rungs"));
  await useLibrary(place);
}

async function check(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = Date.now();
  try {
    await work();
    console.log(`ok      ${name} (${Math.round((Date.now() - start) / 1000)} s)`);
  } catch (error) {
    console.error(`FAILED  ${name}\n`, error);
    process.exitCode = 1;
  }
}

const tarball = options.tarball ? resolve(options.tarball) : await pack();
const gitUrl = await snapshot();

/** `usual` is the Node for a way of installing without --all. */
const WAYS: { name: string; usual: number; use: (place: Place) => Promise<void> }[] = [
  { name: "the tarball, in a project", usual: 20, use: (place) => locally(place, tarball) },
  { name: "the tarball, globally", usual: 22, use: (place) => globally(place, tarball) },
  { name: "a git URL, in a project", usual: 24, use: (place) => locally(place, gitUrl) },
];

const tool = (name: string): string => join(root, "node_modules/.bin", name);
await check("publint", () => run(checkout, tool("publint"), "run", tarball, "--strict"));
await check("arethetypeswrong", () => run(checkout, tool("attw"), tarball, "--profile", "esm-only"));
for (const major of [20, 22, 24]) {
  for (const { name, use } of WAYS.filter(({ usual }) => options.all || usual === major)) {
    await check(`Node ${major}: ${name}`, async () => use(await emptyPlace(major)));
  }
}
