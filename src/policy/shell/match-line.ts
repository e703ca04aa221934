import type { JsonObject } from "../../api/common.js";
import type { Variables } from "../conditions.js";
import { applies, candidateActions, type Match, remembered } from "../match.js";
import type { ActionPolicy, AgentPolicy } from "../policy.js";
import { type Line, readLine, type ShellCommand } from "./line.js";
import { matchPattern } from "./pattern.js";
import { type Pattern, parsePattern } from "./pattern-syntax.js";
import { Places } from "./places.js";
import type { Truth } from "./words.js";

/** The arguments in which Codex and Gemini CLI name a working folder. */
const FOLDER_ARGUMENTS = ["workdir", "cwd", "dir_path", "directory"];

const patternsOf = remembered((action: ActionPolicy) => action.commands?.map(parsePattern));

/** Gives each command of the call's line to the first action that covers it. */
export function matchLine(agent: AgentPolicy, variables: Variables): Match {
  const candidates: ActionPolicy[] = [];
  for (const action of candidateActions(agent, variables.tool)) {
    const applying = applies(action, variables);
    if (typeof applying === "string") return { action: null, error: applying };
    if (applying) candidates.push(action);
    if (applying && !action.commands) break;
  }

  const { args, context } = variables;
  const line = lineOf(args);
  const start = FOLDER_ARGUMENTS.map((key) => args?.[key]).find((value) => typeof value === "string");
  const placesAfter: Places[] = [];
  const found = new Set<ActionPolicy>();
  const namedBy = new Map<ShellCommand | null, Pattern | undefined>();
  let { unresolved } = line;
  let unmatched = false;
  for (const command of line.commands) {
    const places =
      placesAfter[command.moves] ?? new Places(context, { start, changes: line.folders.slice(0, command.moves) });
    placesAfter[command.moves] = places;
    const taker = candidates.find((action) => {
      const { truth, pattern } = covers(action, command, places);
      if (truth === "maybe")
        unresolved ??= `until it runs, it is not clear whether a command belongs to ${action.name}`;
      if (truth === "yes") namedBy.set(command, pattern);
      return truth === "yes";
    });
    if (taker) found.add(taker);
    else if (!command.optional && !spellsOut(namedBy.get(command.via), command)) unmatched = true;
  }

  const actions = candidates.filter((action) => found.has(action));
  unmatched = unresolved === null && (unmatched || line.commands.every(({ optional }) => optional));
  const parts = { actions, unmatched, unresolved };
  const [first] = actions;
  return first && !unmatched && unresolved === null ? { action: first, parts } : { action: null, error: null, parts };
}

function lineOf(args: JsonObject | null): Line {
  const source = args?.command ?? args?.cmd;
  if (typeof source === "string") return readLine(source);
  if (Array.isArray(source) && source.every((word) => typeof word === "string")) return readLine(source);
  return { commands: [], folders: [], unresolved: "args.command is neither text nor a list of words" };
}

function covers(action: ActionPolicy, command: ShellCommand, places: Places): { truth: Truth; pattern?: Pattern } {
  const patterns = patternsOf(action);
  if (!patterns) return { truth: command.optional ? "no" : "yes" };
  const best = (exception: boolean): { truth: Truth; pattern?: Pattern } => {
    let truth: Truth = "no";
    for (const pattern of patterns) {
      const match = pattern.exception === exception ? matchPattern(pattern, command.words, places) : "no";
      if (match === "yes") return { truth: match, pattern };
      if (match === "maybe") truth = match;
    }
    return { truth };
  };
  const named = best(false);
  const excepted = named.truth === "no" ? "no" : best(true).truth;
  if (excepted === "no") return named;
  return { truth: excepted === "yes" ? "no" : "maybe" };
}

/** `npx vitest *` has already said that vitest may run, where `npx *` has not. */
function spellsOut(wrapper: Pattern | undefined, { words: [program] }: ShellCommand): boolean {
  const choices = wrapper?.words.slice(1).flatMap((word) => word ?? []) ?? [];
  return choices.some((choice) => choice.kind === "text" && choice.pattern === program?.text);
}
