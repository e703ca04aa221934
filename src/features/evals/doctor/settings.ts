import { dirname, resolve } from "node:path";
import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import type { JudgeDefinition } from "../../../api/eval-definitions.js";
import { isNoSuchFile, readWhole } from "../../../formats/lines.js";
import { Problems } from "../../../policy/problems.js";
import { readJudge } from "../../../policy/read-judges.js";
import { duration, type Fields, name, text, type Value, webAddress } from "../../../policy/schema-values.js";
import { Section } from "../../../policy/section.js";
import { quoted } from "../../../policy/wording.js";
import { blankEntry, readTree } from "../../../policy/yaml-tree.js";
import { pathFault } from "./project-files.js";
import { DEFAULT_CAUSES, type Taxonomy, withUnknown } from "./taxonomy.js";

const MAX_BYTES = 256 * 1024;
const MAX_FILES = 20;
const MAX_CAUSES = 50;

export type Tracker =
  | { kind: "github" | "gitlab"; url: string; project: string; token_env: string; labels: string[] }
  | { kind: "webhook"; url: string; secret_env: string };

export interface Settings {
  /** The folder of the settings file, which is the project. */
  root: string;
  agent: string;
  model: JudgeDefinition;
  causes: Taxonomy;
  files: string[];
  /** Null keeps a diagnosis to the terminal, the ledger and the casebook. */
  tracker: Tracker | null;
  casebook: string;
  orphaned_after_ms: number;
}

function shaped(pattern: RegExp, expected: string, fix: string): Value<string> {
  return { schema: z.string().max(200).regex(pattern), expected, fix: () => fix };
}

const variable = shaped(/^[A-Z_][A-Z0-9_]*$/, "a variable's name, in capitals", "Keep the secret out of this file.");
const labels = { value: shaped(/^[^,]+$/, "a label", "Leave out commas."), list: true, description: "" } as const;

const FILE = {
  agent: { value: name(), fallback: "doctor", description: "Its name in the policy." },
  model: { required: "{ provider: anthropic, model: claude-sonnet-4-5 }", description: "As a judge is written." },
  causes: { description: "The taxonomy." },
  files: { value: name(), list: true, description: "What it may read." },
  github: { description: "Files GitHub issues." },
  gitlab: { description: "Files GitLab issues." },
  webhook: { description: "Posts signed messages." },
  casebook: { value: name(), fallback: "casebook", description: "The folder of cases." },
  orphaned_after: { value: duration(1), fallback: "6h", description: "How long a cycle may stay open." },
} satisfies Fields;

const GITHUB = {
  repo: {
    value: shaped(/^[\w-]+\/(?!\.+$)[\w.-]+$/, "an owner and a name", "Write it like acme/newsroom."),
    required: "acme/newsroom",
    description: "The repository.",
  },
  url: { value: webAddress(), fallback: "https://api.github.com", description: "The API's base." },
  token_env: { value: variable, fallback: "GITHUB_TOKEN", description: "The variable with the token." },
  labels,
} satisfies Fields;

const GITLAB = {
  project: {
    value: shaped(/^\w[\w./-]*$/, "a project's path or number", "Write it like acme/newsroom."),
    required: "acme/newsroom",
    description: "The project.",
  },
  url: { value: webAddress(), fallback: "https://gitlab.com/api/v4", description: "The API's base." },
  token_env: { value: variable, fallback: "GITLAB_TOKEN", description: "The variable with the token." },
  labels,
} satisfies Fields;

const WEBHOOK = {
  url: { value: webAddress(), required: "https://hooks.example.com/doctor", description: "Where to post." },
  secret_env: { value: variable, required: "DOCTOR_WEBHOOK_SECRET", description: "The variable with the secret." },
} satisfies Fields;

type FileSection = Section<typeof FILE>;

export async function readSettings(file: string): Promise<Settings> {
  const source = await readWhole(file, MAX_BYTES, "Check the path.").catch((error: unknown) => {
    if (!isNoSuchFile(error)) throw error;
    throw new RungsError("not_found", `There is no ${file}. Write one with \`rungs doctor init\`.`);
  });
  const problems = new Problems(file);
  const node = readTree(source, problems);
  const top = new Section(FILE, { node, offset: node.offset }, "the doctor's settings", problems);
  const root = dirname(resolve(file));
  const model = top.entry("model");
  const settings = {
    root,
    agent: top.get("agent"),
    // A missing model is reported already, so its own missing keys go unheard.
    model: model ? readJudge(model, problems) : readJudge(blankEntry("model"), new Problems(file)),
    causes: withUnknown(top.has("causes") ? readCauses(top) : DEFAULT_CAUSES),
    files: readFiles(top),
    tracker: readTracker(top),
    casebook: resolve(root, top.get("casebook")),
    orphaned_after_ms: top.get("orphaned_after"),
  };
  problems.throwIfAny();
  return settings;
}

function readCauses(top: FileSection): Taxonomy {
  const entries = top.named("causes");
  if (entries.length === 0 || entries.length > MAX_CAUSES)
    top.report("causes", { message: `causes needs 1 to ${MAX_CAUSES} entries`, fix: "Remove it for the default." });
  const causes = entries.map(({ key, node, offset }) => {
    if (!/^[a-z][a-z0-9_]{0,49}$/.test(key))
      top.problems.add(offset, { message: `${quoted(key)} cannot name a cause`, fix: "Write it like disk_full." });
    const description = node.kind === "scalar" ? text().schema.safeParse(node.value).data?.trim() : undefined;
    if (!description)
      top.problems.add(offset, { message: `${quoted(key)} has no description`, fix: "Say when it applies." });
    return [key, description ?? ""];
  });
  return Object.fromEntries(causes);
}

function readFiles(top: FileSection): string[] {
  const listed = top.list("files");
  if (listed.length > MAX_FILES)
    top.report("files", { message: `files has more than ${MAX_FILES} entries`, fix: "Keep those that break most." });
  for (const { value, offset } of listed) {
    const fault = value.includes("*") ? "is a pattern" : pathFault(value);
    const fix = "Name files inside the project that hold no secrets, one by one.";
    if (fault) top.problems.add(offset, { message: `${quoted(value)} ${fault}`, fix });
  }
  return [...new Set(listed.map(({ value }) => value.replace(/^\.\//, "")))];
}

function readTracker(top: FileSection): Tracker | null {
  const [kind, second] = (["github", "gitlab", "webhook"] as const).filter((key) => top.has(key));
  if (second) top.report(second, { message: `${kind} and ${second} are both given`, fix: "Keep one place to file." });
  const entry = kind && top.entry(kind);
  if (!kind || !entry) return null;
  if (kind === "webhook") {
    const hook = new Section(WEBHOOK, entry, kind, top.problems);
    return { kind, url: hook.get("url") ?? "", secret_env: hook.get("secret_env") ?? "" };
  }
  const common = (host: Section<Omit<typeof GITHUB, "repo">>) => ({
    kind,
    url: host.get("url").replace(/\/$/, ""),
    token_env: host.get("token_env"),
    labels: host.values("labels"),
  });
  if (kind === "github") {
    const host = new Section(GITHUB, entry, kind, top.problems);
    return { ...common(host), project: host.get("repo") ?? "" };
  }
  const host = new Section(GITLAB, entry, kind, top.problems);
  return { ...common(host), project: host.get("project") ?? "" };
}
