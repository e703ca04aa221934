import { relative } from "node:path";
import { RungsError } from "../../../api/errors.js";
import { quoted } from "../../../policy/wording.js";
import { type Case, casePaths, ORIGINS, type Origin, readCase } from "./casebook.js";
import { stripperOf } from "./context.js";
import { consultant, versionOf } from "./diagnose.js";
import type { Settings } from "./settings.js";

export interface CaseRuns {
  name: string;
  /** Null until it is marked. */
  cause: string | null;
  /** One for each run that the model answered. */
  answers: string[];
}

export interface Shelf {
  cases: CaseRuns[];
  /** Over the answers to marked cases. */
  right: number;
  answered: number;
  unanswered: number;
  unmarked: number;
  /** Pairs of causes that one case was given in different runs, commonest first. */
  flickers: { causes: [string, string]; cases: string[] }[];
}

export type Rerun = { version: string; runs: number; faults: string[] } & Record<Origin, Shelf>;

/** It has no handle on a ledger, so nothing here can become evidence. */
export async function rerun(settings: Settings, runs: number): Promise<Rerun> {
  const [real = [], synthetic = []] = await Promise.all(ORIGINS.map((origin) => readShelf(settings, origin)));
  if (real.length + synthetic.length === 0)
    throw new RungsError("not_found", `${settings.casebook} has no cases under real/ or synthetic/.`);
  const [model, strip] = [consultant(settings), stripperOf(settings)];
  const faults = new Set<string>();
  const runCase = async ({ name, cause, context }: Case & { name: string }): Promise<CaseRuns> => {
    // A case may have been pasted in by hand.
    const stripped = Object.fromEntries(Object.entries(context).map(([heading, text]) => [heading, strip(text)]));
    const answers: string[] = [];
    for (let run = 0; run < runs; run++) {
      const answer = await model.diagnose(stripped);
      if ("fault" in answer) faults.add(answer.fault);
      else answers.push(answer.cause);
    }
    return { name, cause, answers };
  };
  const shelf = async (cases: typeof real): Promise<Shelf> => tally(await Promise.all(cases.map(runCase)), runs);
  const shelves = { real: await shelf(real), synthetic: await shelf(synthetic) };
  return { version: versionOf(settings), runs, ...shelves, faults: [...faults] };
}

async function readShelf({ casebook, causes }: Settings, origin: Origin): Promise<(Case & { name: string })[]> {
  const cases = [];
  for (const path of await casePaths(casebook, origin)) {
    const found = await readCase(path, origin);
    if (found?.cause && !Object.hasOwn(causes, found.cause))
      throw new RungsError(
        "invalid_input",
        `${path}: ${quoted(found.cause)} is not one of the causes. Change or remove the case.`,
      );
    if (found) cases.push({ ...found, name: relative(casebook, path) });
  }
  return cases;
}

function tally(cases: CaseRuns[], runs: number): Shelf {
  const marked = cases.filter(({ cause }) => cause !== null);
  const verdicts = marked.flatMap(({ cause, answers }) => answers.map((answer) => answer === cause));
  const pairs = new Map<string, Shelf["flickers"][number]>();
  for (const { name, answers } of cases) {
    const given = [...new Set(answers)].sort();
    for (const causes of given.flatMap((one, at) =>
      given.slice(at + 1).map((other): [string, string] => [one, other]),
    )) {
      const pair = pairs.get(causes.join()) ?? { causes, cases: [] };
      pair.cases.push(name);
      pairs.set(causes.join(), pair);
    }
  }
  return {
    cases,
    right: verdicts.filter(Boolean).length,
    answered: verdicts.length,
    unanswered: cases.reduce((sum, { answers }) => sum + runs - answers.length, 0),
    unmarked: cases.length - marked.length,
    flickers: [...pairs.values()].sort((one, other) => other.cases.length - one.cases.length),
  };
}
