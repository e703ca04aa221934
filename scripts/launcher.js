#!/usr/bin/env node
// Built into dist/rungs.js. Node 20 has no compile cache for modules, and compiling is half of a short command's time.
import { createRequire } from "node:module";

// Importing a built-in module would load all that it otherwise loads on demand.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require("node:fs");
const { fileURLToPath } = require("node:url");
const { Script } = require("node:vm");

const loaded = new Map();

function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!loaded.has(name)) {
    const module = { exports: {} };
    loaded.set(name, module);
    const url = new URL(`chunks/${name}`, import.meta.url);
    const filename = fileURLToPath(url);
    // Only the Node that built the command has one.
    const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(module, load, url.href);
  }
  return loaded.get(name).exports;
}

load("./ENTRY");
