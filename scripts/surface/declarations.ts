import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ESTree, parseSync } from "vite";
import { page } from "./markdown.js";

/** A name in a declaration file, or in another package. */
interface Place {
  module: string;
  name: string;
}

type Export = Place & { as: string; isType: boolean };

interface Module {
  /** Overloads share a name. */
  declared: Map<string, string[]>;
  imported: Map<string, Place>;
  exported: Export[];
}

const isOurs = (module: string): boolean => module.endsWith(".d.ts");

/**
 * What each subpath exports, and every declaration that those reach. It has no comments and no file names, so that
 * rewording or moving a type changes nothing.
 */
export function declarationsSnapshot(root: string): string {
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const modules = new Map<string, Module>();
  const load = (path: string): Module =>
    modules.get(path) ?? (modules.set(path, readModule(path, load)).get(path) as Module);
  const reached = new Map<string, string>();
  const reach = (place: Place): void => {
    const { module, name } = declarationOf(place, load);
    const key = `${name} ${module}`;
    if (reached.has(key)) return;
    if (!isOurs(module)) return void reached.set(key, `import { ${name} } from "${module}";`);
    const { declared, imported } = load(module);
    const text = declared.get(name)?.join("\n") ?? "";
    reached.set(key, text);
    // A word with a colon straight after it names a field or a parameter.
    for (const word of text.replace(/"[^"]*"/g, "").match(/\b\w+\b(?!\??:)/g) ?? []) {
      if (declared.has(word) || imported.has(word)) reach({ module, name: word });
    }
  };

  const exportedBy = new Map<string, string[]>();
  const add = (name: string, specifier: string): void =>
    void exportedBy.set(name, [...(exportedBy.get(name) ?? []), specifier]);
  for (const [subpath, target] of Object.entries<string | { types: string }>(manifest.exports)) {
    const specifier = JSON.stringify(manifest.name + subpath.slice(1));
    if (typeof target === "string") add("file", specifier);
    else
      for (const each of load(join(root, target.types)).exported) {
        reach(each);
        add(`${each.isType ? "type " : ""}${each.as}`, specifier);
      }
  }
  const subpaths = [...exportedBy].map(([name, specifiers]) => `export ${name} from ${specifiers.sort().join(", ")}`);
  const byName = [...reached].map(([key, text]) => `${key.split(" ")[0]} ${text}`).sort();
  const texts = [...new Set(byName)].map((entry) => entry.replace(/^\S+ /, ""));
  const isImport = (text: string): boolean => text.startsWith("import ");
  return page(
    [subpaths.sort(), texts.filter(isImport), texts.filter((text) => !isImport(text))].map((lines) => lines.join("\n")),
  );
}

/** Follows imports and re-exports to where a name is declared. */
function declarationOf({ module, name }: Place, load: (path: string) => Module): Place {
  if (!isOurs(module) || load(module).declared.has(name)) return { module, name };
  const { imported, exported } = load(module);
  const next = imported.get(name) ?? exported.find(({ as }) => as === name);
  if (!next) throw new Error(`${module} does not declare ${name}.`);
  return declarationOf(next, load);
}

function readModule(path: string, load: (path: string) => Module): Module {
  const text = readFileSync(path, "utf8").replace(/^ *\/\*\*[\s\S]*?\*\/\s*?\n/gm, "");
  if (/import\("\./.test(text)) throw new Error(`${path} has an inferred type from another file. Import it by name.`);
  const resolve = ({ value }: ESTree.StringLiteral): string =>
    value.startsWith(".") ? join(dirname(path), value.replace(/\.js$/, ".d.ts")) : value;
  const found: Module = { declared: new Map(), imported: new Map(), exported: [] };

  for (const node of parseSync(path, text).program.body) {
    if (node.type === "ImportDeclaration") {
      for (const each of node.specifiers) {
        const name = each.type === "ImportSpecifier" ? nameOf(each.imported) : "*";
        found.imported.set(each.local.name, { module: resolve(node.source), name });
      }
    } else if (node.type === "ExportAllDeclaration") {
      for (const each of load(resolve(node.source)).exported)
        found.exported.push({ ...each, isType: each.isType || node.exportKind === "type" });
    } else if (node.type === "ExportNamedDeclaration" && !node.declaration) {
      const module = node.source ? resolve(node.source) : path;
      for (const { local, exported, exportKind } of node.specifiers)
        found.exported.push({
          module,
          name: nameOf(local),
          as: nameOf(exported),
          isType: [exportKind, node.exportKind].includes("type"),
        });
    } else {
      const source = text.slice(node.start, node.end).replace(/^(export )?(declare )?/, "");
      const [, kind = "", name = ""] = /^(\w+) (\w+)/.exec(source) ?? [];
      const overloads = found.declared.get(name) ?? [];
      found.declared.set(name, [...overloads, source]);
      if (node.type === "ExportNamedDeclaration" && overloads.length === 0)
        found.exported.push({ module: path, name, as: name, isType: kind === "type" || kind === "interface" });
    }
  }
  return found;
}

function nameOf(node: ESTree.ModuleExportName): string {
  return node.type === "Literal" ? node.value : node.name;
}
