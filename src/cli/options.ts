import { InvalidArgumentError, Option } from "commander";
import { RUNGS } from "../api/common.js";
import { messageOf } from "../api/errors.js";
import { nameFault } from "../api/json.js";
import { usageError } from "./failure.js";

export interface GlobalOptions {
  db?: string;
  url?: string;
  by?: string;
  json?: boolean;
}

export const POLICY_FILE = "rungs.yaml";

export function reasonOption(): Option {
  return new Option("--reason <text>", "why, for the record");
}

export function toOption(description: string): Option {
  return new Option("--to <rung>", description).choices(RUNGS);
}

/** `what` names the text in the error. */
export function parseArguments(text: string, what: string): object {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw usageError(`${what} must be a JSON object, such as {"amount": 40}. ${messageOf(error)}`);
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  throw usageError(`${what} must be a JSON object, such as {"amount": 40}.`);
}

/** Refuses those of the named options that were given, since they would do nothing. */
export function refuseOptions<Options>(options: Options, names: (keyof Options & string)[], why: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw usageError(`--${given.replace(/[A-Z]/g, "-$&").toLowerCase()} ${why}.`);
}

/** For a command that, as it was asked, opens no ledger. */
export function refuseLedgerOptions(options: GlobalOptions, why: string): void {
  refuseOptions(options, ["db", "url", "by"], why);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function validName(text: string): string {
  const fault = nameFault(text);
  if (fault !== null) throw new InvalidArgumentError(`It ${fault}.`);
  return text;
}
