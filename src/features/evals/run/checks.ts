import type { JsonObject } from "../../../api/common.js";
import type { ItemCheck } from "../../../api/eval-definitions.js";
import type { ItemScore } from "../../../api/evals.js";
import { askInTime } from "../../../core/decisions/checks.js";
import { evaluateCondition } from "../../../policy/conditions.js";
import { quoted } from "../../../policy/wording.js";
import { runCommand } from "./command.js";
import { fieldAt, textsIn } from "./fields.js";
import { type Finding, noScore, scoreOf } from "./finding.js";
import { phraseFinder } from "./phrases.js";
import { compileSchema } from "./schema.js";

/** After so many items in a row with no answer, a command or a URL is asked no more. */
const PATIENCE = 20;

export interface CheckOptions {
  /** False where the policy's author may not run programs. */
  commands: boolean;
  signal?: AbortSignal;
}

export interface Check {
  name: string;
  /** `reported` is what came with a call's outcomes. */
  score(item: JsonObject, reported?: Record<string, number>): ItemScore | Promise<ItemScore>;
}

/** Throws if the check cannot work as it is written. */
export async function compileCheck(check: ItemCheck, { commands, signal }: CheckOptions): Promise<Check> {
  const { name } = check;
  const failingOn = (faultOf: (item: JsonObject) => string | null): Check => ({
    name,
    score(item) {
      const reason = faultOf(item);
      return scoreOf(name, { passed: reason === null, reason });
    },
  });
  switch (check.kind) {
    case "schema":
      return failingOn(await compileSchema(name, check.schema));
    case "expr":
      return failingOn((item) => {
        const result = evaluateCondition(check.expr, { item });
        return result.ok ? (result.value ? null : "the expression is false") : result.error;
      });
    case "phrases":
      return phraseCheck(check);
    case "command":
      if (!commands)
        return { name, score: () => noScore(name, "a server runs commands only with RUNGS_EVAL_COMMANDS=1") };
      return outsideCheck(name, signal, (body) => runCommand(check, body, signal));
    case "url":
      return outsideCheck(name, signal, async (body) => {
        const status = await askInTime({ ...check, body }, signal);
        if (status !== "unavailable") return { passed: status === "passed", reason: null };
        return { passed: null, reason: 'its URL did not answer 2xx with {"pass": true} or {"pass": false} in time' };
      });
    case "reported":
      return {
        name,
        score: (_, reported = {}) =>
          Object.hasOwn(reported, name)
            ? { ...scoreOf(name, { passed: null, reason: null }), value: reported[name] ?? null }
            : noScore(name, "no outcome reported it"),
      };
  }
}

function phraseCheck({ name, phrases, field }: Extract<ItemCheck, { kind: "phrases" }>): Check {
  const find = phraseFinder(phrases);
  return {
    name,
    score(item) {
      const value = field === null ? item : fieldAt(item, field);
      if (value === null) return noScore(name, `the item has no field ${quoted(field ?? "")}`);
      const found = find(textsIn(value));
      return scoreOf(name, { passed: !found, reason: found ? `it says ${quoted(found)}` : null });
    },
  };
}

function outsideCheck(name: string, signal: AbortSignal | undefined, ask: (body: string) => Promise<Finding>): Check {
  let unanswered = 0;
  let givenUp: ItemScore | undefined;
  return {
    name,
    async score(item) {
      signal?.throwIfAborted();
      if (givenUp) return givenUp;
      const finding = await ask(JSON.stringify(item));
      unanswered = finding.passed === null ? unanswered + 1 : 0;
      if (unanswered >= PATIENCE)
        givenUp = noScore(name, `${finding.reason}, ${PATIENCE} times in a row, and was asked no more`);
      return scoreOf(name, finding);
    },
  };
}
