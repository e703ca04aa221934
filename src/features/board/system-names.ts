import { basename } from "node:path";
import { RungsError } from "../../api/errors.js";
import { foldName } from "../../formats/names.js";
import { shortened, someOf } from "../../policy/wording.js";
import type { Pool } from "./gather.js";

/** A short name for each system: what it is, and then only as much more as tells it from the rest. */
export function nameSystems(pools: Pool[]): Map<string, Pool> {
  const fileOf = ({ files }: Pool): string =>
    `${basename([...files][0] ?? "")}${files.size > 1 ? ` and ${files.size - 1} more` : ""}`;
  const distinct = (names: unknown[]): number => new Set(names).size;
  let names = pools.map(({ system }) => [system.agent, system.version, system.model].filter(Boolean).join(" "));
  const further: ((pool: Pool, place: number) => string | null)[] = [
    ({ system }) => system.provider,
    ({ system }) =>
      system.model === null && system.provider === null
        ? null
        : system.prompt && `prompt ${shortened(system.prompt, 40)}`,
    fileOf,
    ({ system }) => system.prompt && `prompt ${shortened(system.prompt, 40)}`,
    (_, place) => `#${place + 1}`,
  ];
  for (const detail of further) {
    const longer = pools.map((pool, place) => [names[place], detail(pool, place)].filter(Boolean).join(" "));
    if (distinct(longer) > distinct(names) || names.includes("")) names = longer;
  }
  return new Map(pools.map((pool, place) => [names[place] as string, pool]));
}

export function chooseSystem(systems: Map<string, Pool>, typed: string): [name: string, pool: Pool] {
  const all = [...systems];
  const [first, second] = systems.has(typed)
    ? all.filter(([name]) => name === typed)
    : all.filter(([name]) => foldName(name).includes(foldName(typed)));
  if (first && !second) return first;
  const what = first ? `"${typed}" fits several systems` : `No system is named "${typed}"`;
  throw new RungsError("invalid_input", `${what}. The results hold ${listed(systems)}.`);
}

export function listed(systems: Map<string, unknown>): string {
  return someOf([...systems.keys()].map((name) => `"${name}"`));
}
