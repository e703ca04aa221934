import { parseDecimal } from "../../formats/decimal.js";
import { fault, refusal } from "../../formats/faults.js";
import { foldName } from "../../formats/names.js";
import { quoted, someOf } from "../../policy/wording.js";
import { ALIASES, readByAgent, type Trial } from "./read-files.js";
import type { AgentRuns } from "./runs.js";

const MAX_LEVELS = 100;

export interface HelpedTrial extends Trial {
  help: string;
}

/** Reads trials at levels of help, and lists the levels from least to most. Only numbers have an order of their own. */
export async function readHelped(
  files: string[],
  options: { agent?: string; levels?: string[] },
): Promise<{ agents: AgentRuns<HelpedTrial>[]; levels: string[] }> {
  const given = options.levels?.map(levelOf);
  if (given && (given.includes("") || new Set(given).size < given.length))
    throw refusal([{ message: "--levels has an empty or repeated level", fix: "Name each once, least help first." }]);
  const seen = new Set<string>();
  const aliases = { ...ALIASES, help: ["help_level", "level", "assistance"] };
  const columns = { required: ["agent", "task", "help", "outcome"], aliases, numbers: ["help"] } as const;
  const agents = await readByAgent(files, options.agent, columns, (trial, cells) => {
    const help = levelOf(cells.help);
    if (help === "") throw fault("The row has no level of help", "Write 0, or a name such as none, for no help.");
    if (given && !given.includes(help))
      throw fault(`The level ${quoted(cells.help)} is not in --levels`, "Add it there, in its place.");
    if (seen.add(help).size > MAX_LEVELS)
      throw fault(`There are more than ${MAX_LEVELS} levels of help`, "Group them into a few.");
    return { ...trial, help };
  });
  if (given) return { agents, levels: given };
  const found = [...seen];
  if (found.every((level) => parseDecimal("help", level) !== null))
    return { agents, levels: found.sort((a, b) => Number(a) - Number(b)) };
  const message = `The levels of help are not all numbers, so their order is unknown: ${someOf(found.map(quoted))}`;
  throw refusal([{ message, fix: "List them from least help to most, as in --levels none,hint,plan." }]);
}

/** 1, 1.0 and 1,0 are one level. */
function levelOf(text: string): string {
  return String(parseDecimal("help", text.trim()) ?? foldName(text));
}
