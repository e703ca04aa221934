// Puts the recorded tool calls of a τ-bench airline run through the gate, and judges each write by its task's reference.
import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { type Decision, type EmbeddedRungs, open, type Standing } from "rungs";
import { type Conversation, readConversations } from "./results.js";

const [file, db = ".rungs/airline.db", ...extra] = process.argv.slice(2);
if (file === undefined || file.startsWith("-") || extra.length > 0) {
  console.error("Usage: npm run airline -- RESULTS.json [LEDGER]");
  process.exit(2);
}

try {
  const conversations = await readConversations(file);
  const rungs = await open({ policy: fileURLToPath(new URL("rungs.yaml", import.meta.url)), db });
  try {
    // τ-bench names a file after its model, so two files on one ledger keep their evidence apart.
    const version = parse(file).name;
    const decisions: Decision[] = [];
    for (const conversation of conversations) decisions.push(...(await putThroughGate(rungs, version, conversation)));
    const { items } = await rungs.listStandings({ limit: 1000 });
    const writes = items.filter((standing) => standing.version === version && standing.effect !== "read");
    console.log(report(conversations.length, decisions, writes).join("\n"));
  } finally {
    await rungs.close();
  }
} catch (error) {
  console.error(`error: ${file}: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
}

/** Keys are positions, so a second pass reaches the same decisions and adds nothing. */
async function putThroughGate(
  rungs: EmbeddedRungs,
  version: string,
  { name, calls }: Conversation,
): Promise<Decision[]> {
  const agent = rungs.agent("airline", { version });
  const judge = rungs.as({ name: "tau-bench-reference", role: "evaluator" });
  const run = `${version}/${name}`;
  const decisions: Decision[] = [];
  for (const [position, { tool, args, reply, right }] of calls.entries()) {
    const guarded = agent.guard(tool, () => reply);
    const result = await guarded(args, { run, key: `call-${position + 1}` });
    // The agent's own view of a decision has no evidence in it.
    const decision = await judge.getDecision(result.decision.id);
    const isWrite = decision.action !== null && decision.effect !== "read";
    if (isWrite && decision.evidence?.good === null) await judge.recordOutcome(decision.id, { good: right });
    decisions.push(decision);
  }
  await agent.endRun(run);
  return decisions;
}

function report(conversations: number, decisions: Decision[], writes: Standing[]): string[] {
  const tally = new Map<string, number>();
  for (const { verdict, rule } of decisions) {
    const label = { execute: "ran", shadow: "shadowed", hold: "held", deny: `denied by ${rule}` }[verdict];
    tally.set(label, (tally.get(label) ?? 0) + 1);
  }
  const verdicts = [...tally].map(([label, calls]) => `${calls} ${label}`).join(", ");
  const row = (action: string, ...cells: string[]): string =>
    (action.padEnd(24) + cells.map((cell) => cell.padEnd(13)).join("")).trimEnd();
  const promoted = writes.filter(({ basis }) => basis === "earned").length;
  return [
    `${decisions.length} calls in ${conversations} runs: ${verdicts}.`,
    "",
    row("ACTION", "RIGHT CALLS", "RIGHT RUNS", "DENIED", "RUNG"),
    ...writes.map(({ action, rung, lifetime: { calls, runs, denied } }) =>
      row(action, `${calls.good} of ${calls.total}`, `${runs.good} of ${runs.total}`, `${denied}`, rung),
    ),
    "",
    `${promoted} of ${writes.length} write actions earned a promotion. The ledger is ${db}.`,
  ];
}
