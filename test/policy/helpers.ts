import { expect } from "vitest";
import { RungsError } from "../../src/api/errors.js";
import { parsePolicy } from "../../src/policy/load.js";

/** A policy with one action, whose extra keys start on line 7, column 9. */
export function withKeys(...lines: string[]) {
  const keys = ["tools: [pay]", "effect: irreversible", ...lines].map((line) => `        ${line}\n`);
  return `agents:\n  support:\n    actions:\n      payment:\n${keys.join("")}`;
}

/** A policy whose actions start on line 4, one a line. */
export function withActions(...actions: string[]) {
  return `agents:\n  support:\n    actions:\n${actions.map((action) => `      ${action}\n`).join("")}`;
}

export function agentOf(text: string) {
  const [agent] = parsePolicy(text).agents;
  if (!agent) throw new Error("The policy has no agent");
  return agent;
}

export function actionOf(text: string) {
  return agentOf(text).actions[0];
}

export function refusalOf(text: string, file?: string) {
  try {
    parsePolicy(text, file);
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    expect(error.code).toBe("invalid_policy");
    return error;
  }
  throw new Error("The policy was accepted");
}

export function problem(line: number, message: string, fix: string) {
  return expect.objectContaining({
    line,
    message: expect.stringContaining(message),
    fix: expect.stringContaining(fix),
  });
}
