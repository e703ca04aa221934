import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The environment variables and metrics that the source names. A variable that stands for a flag is with its flag. */
export function namesSnapshot(source: string): string {
  const files = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const read = (name: string): string => readFileSync(join(source, name), "utf8");
  const variables = files.flatMap((name) => read(name).match(/\bRUNGS_[A-Z_]+/g) ?? []);
  const metrics = read("server/metrics.ts").match(/(?<=")rungs_\w+/g) ?? [];
  const lines = [
    ...variables.map((name) => `variable ${name.replace(/_$/, "_*")}`),
    ...metrics.map((name) => `metric ${name}`),
  ];
  return `${[...new Set(lines)].sort().join("\n")}\n`;
}
