import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";

/** A folder may import from those that come after it. Folders of one layer may import each other. */
const LAYERS = [
  ["index.ts", "client.ts", "evals.ts", "cli", "server", "adapters"],
  ["app"],
  ["features"],
  ["core"],
  ["store", "formats", "documents", "processes"],
  ["gate"],
  ["ladder"],
  ["ledger"],
  ["policy", "stats", "api"],
];

const source = new URL("../src/", import.meta.url);
const files = readdirSync(source, { recursive: true })
  .map((path) => String(path).replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));
const specifiersOf = (file) =>
  [...readFileSync(new URL(file, source), "utf8").matchAll(/(?:from |import[ (])"([^"]+)"/g)].map((match) => match[1]);
const imports = new Map(
  files.map((file) => [
    file,
    specifiersOf(file)
      .filter((specifier) => specifier.startsWith(".") && specifier.endsWith(".js"))
      .map((specifier) => posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts")),
  ]),
);
const edges = [...imports].flatMap(([from, targets]) => targets.map((to) => ({ from, to })));
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(file.split("/")[0]));

it("puts every file in a layer, and imports only downwards", () => {
  expect(edges.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
  expect(edges.filter(({ from, to }) => layerOf(to) < layerOf(from))).toEqual([]);
});

it("lets no feature import another", () => {
  const featureOf = (file) => file.match(/^features\/([^/]+)/)?.[1];
  expect(edges.filter(({ from, to }) => featureOf(from) && featureOf(to) && featureOf(from) !== featureOf(to))).toEqual(
    [],
  );
});

it("has no import cycle", () => {
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) {
      for (const next of imports.get(file)) visit(next, [...path, file]);
      done.add(file);
    }
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});

it("keeps the clock, chance and I/O out of the rules", () => {
  const impure = /Date\.now|new Date\(\)|Math\.random|randomUUID|randomBytes|\bfetch\(|\bprocess\.|"node:(?!crypto)/;
  const rules = files.filter((file) => /^(gate|ladder|ledger|stats)\//.test(file));
  expect(rules.filter((file) => impure.test(readFileSync(new URL(file, source), "utf8")))).toEqual([]);
});

it("lets the console reach only the wire types and the HTTP client", () => {
  const folder = new URL("../console/", import.meta.url);
  const reached = readdirSync(folder, { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => readFileSync(new URL(path, folder), "utf8").match(/(?<=\.\.\/src\/)\w+/g) ?? []);
  expect([...new Set(reached)]).toEqual(["api"]);
});
