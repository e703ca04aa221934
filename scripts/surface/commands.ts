import type { Argument, Command, Option } from "commander";
import { code, GENERATED_NOTE, page, sentence, table } from "./markdown.js";
import { block } from "./shapes.js";

/** What a script can depend on, and no wording. Arguments go by their position. */
export function commandsSnapshot(program: Command): string {
  const blocks = everyCommand(program).map((command) => {
    const aliases = command.aliases().map((alias) => `alias ${alias}`);
    const positions = command.registeredArguments.map((each, at) => [placeholder(each, `${at + 1}`), ...facts(each)]);
    const flags = optionsOf(command).map((each) => [
      each.flags.replace(/(?<=[<[])[^>\].]+/, "value"),
      ...facts(each),
      ...demands(each),
    ]);
    return block(pathOf(command), [...aliases, ...[...positions, ...flags.sort()].map((words) => words.join(" "))]);
  });
  return `${blocks.sort().join("\n")}\n`;
}

function facts({ argChoices, defaultValue }: Argument | Option): string[] {
  return [
    ...(argChoices ? [JSON.stringify(argChoices)] : []),
    ...(defaultValue === undefined ? [] : [`(default: ${defaultValue})`]),
  ];
}

export function commandsPage(program: Command): string {
  const sections = everyCommand(program)
    .slice(1)
    .flatMap((command) => {
      const usage = command.registeredArguments.map((argument) => placeholder(argument, argument.name()));
      const rows = [
        ...command.registeredArguments.map((argument, at) => [code(usage[at] ?? ""), meaning(argument, [])]),
        ...optionsOf(command).map((option) => [code(option.flags), meaning(option, demands(option))]),
      ];
      return [
        `${command.parent === program ? "##" : "###"} ${pathOf(command)}`,
        sentence(command.description()),
        ...(rows.length > 0 ? [table(["Takes", "Meaning"], rows)] : []),
      ];
    });
  return page([
    "# Commands",
    GENERATED_NOTE,
    "Every command, with its arguments and options. [Command line](../cli.md) has the options that they all take, the exit\ncodes, and what each prints.",
    ...sections,
  ]);
}

function everyCommand(command: Command): Command[] {
  return [command, ...command.commands.flatMap(everyCommand)];
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

/** Every command repeats the global options, which are given once, for the program. */
function optionsOf({ options, parent }: Command): readonly Option[] {
  return options.filter(({ helpGroupHeading }) => !parent || helpGroupHeading !== "Global options:");
}

function placeholder({ required, variadic }: Argument, name: string): string {
  const shown = variadic ? `${name}...` : name;
  return required ? `<${shown}>` : `[${shown}]`;
}

function terms({ argChoices, defaultValue }: Argument | Option): string[] {
  return [
    ...(argChoices ? [`(one of: ${argChoices.join(", ")})`] : []),
    ...(defaultValue === undefined ? [] : [`(default: ${defaultValue})`]),
  ];
}

function demands({ mandatory, envVar }: Option): string[] {
  return [...(mandatory ? ["(required)"] : []), ...(envVar ? [`(or set ${envVar})`] : [])];
}

function meaning(given: Argument | Option, more: string[]): string {
  return [given.description, ...terms(given), ...more].join(" ").trim();
}
